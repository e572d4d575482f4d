import { z } from "zod";
import { ToolError } from "../base/errors.js";
import type { Locale } from "../base/locale/catalogue.js";
import type { Member, Origin, Place } from "../base/place.js";
import type { Source } from "../models/messages.js";
import type { ToolSpec } from "../models/model.js";
import type { PassageRef } from "./step.js";

/** Who asked, and where. It comes from the turn, so the model cannot choose it. */
export interface ToolContext {
  readonly member: Member;
  readonly place: Place;
  readonly locale: Locale;
  /** The member's IANA time zone. */
  readonly timeZone: string;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Aborted on a timeout, `/stop`, `/reset` or shutdown. */
  readonly signal: AbortSignal;
  /** The same each time this very call runs, also after a crash. */
  readonly effectId: string;
  /** The turn that the call belongs to, and that any paid work is charged to. */
  readonly turnId?: string;
  /** Set on a job's run, for which the member is not there. */
  readonly isScheduled?: boolean;
  /** The estimated tokens at which the result is cut. */
  readonly maxTokens?: number;
}

export interface ToolOutput {
  /** What the model reads. */
  content: string;
  /** Markdown that members see under the answer whatever the model says: a receipt, a credit. */
  display?: string;
  /** `display` only credits a source, so it is left out if the model says nothing. */
  isCredit?: boolean;
  /** `content` copies other people's messages. It is never stored, so that their deletion holds. */
  borrowed?: boolean;
  /** Which messages those are. If one is erased while the turn runs, the result is dropped. */
  sources?: Origin[];
  /** The passages of documents that `content` quotes. It leaves later prompts when one of them does. */
  passages?: PassageRef[];
  /** The call's input and `display` are the member's own. Traces omit them, and they go when the turn ends. */
  confidential?: boolean;
  /** The web pages that a search has found. Members are shown links to them, and the model may read them. */
  pages?: Source[];
  /** In dollars, what the call has paid through the budget. It counts towards the limit of a task. */
  cost?: number;
}

/**
 * What happens to a call that a crash cut short. "safe" runs again. "keyed" runs again, and must use
 * `effectId` to avoid a second effect. "never" tells the model that the outcome is unknown.
 */
export type Recovery = "safe" | "keyed" | "never";

export interface Tool extends ToolSpec {
  readonly recovery: Recovery;
  readonly timeoutMs: number;
  /** Tools that name the same service share a circuit breaker. */
  readonly service: string;
  /** Who is offered the tool. Everyone, if absent. */
  readonly isOpenTo?: (member: Member, place: Place) => boolean;
  /** If present, each call waits for the approval of a member who passes this test. */
  readonly mayApprove?: (member: Member, place: Place) => boolean;
  /** For a description that can change while a turn runs: whether it has. */
  isOutdated?(): boolean;
  run(input: unknown, context: ToolContext): Promise<ToolOutput>;
}

export interface ToolDefinition<Input extends z.ZodObject> extends Pick<Tool, "isOpenTo" | "mayApprove"> {
  name: string;
  description: string;
  input: Input;
  /** Defaults to "never", which is right for any tool. */
  recovery?: Recovery;
  timeoutMs?: number;
  run(input: z.output<Input>, context: ToolContext): string | ToolOutput | Promise<string | ToolOutput>;
}

export const TOOL_NAME: RegExp = /^[a-zA-Z0-9_-]{1,64}$/;
const DEFAULT_TOOL_TIMEOUT_MS = 30_000;

/** For logs and figures. The model chooses the name, and could put anything there. */
export const safeToolName = (name: string): string => (TOOL_NAME.test(name) ? name : "(invalid)");

/** One schema gives a tool its input type, its validation and the JSON Schema that the model sees. */
export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool {
  const { name, description, input, recovery = "never", timeoutMs = DEFAULT_TOOL_TIMEOUT_MS } = definition;
  if (!TOOL_NAME.test(name)) {
    throw new TypeError(`The tool name "${name}" must be 1 to 64 letters, digits, "_" or "-".`);
  }
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return {
    name,
    description,
    inputSchema,
    recovery,
    timeoutMs,
    service: name,
    isOpenTo: definition.isOpenTo,
    mayApprove: definition.mayApprove,
    async run(raw: unknown, context: ToolContext): Promise<ToolOutput> {
      const parsed = await input.safeParseAsync(raw);
      if (!parsed.success) throw new ToolError(`Invalid arguments:\n${z.prettifyError(parsed.error)}`);
      const output = await definition.run(parsed.data, context);
      return typeof output === "string" ? { content: output } : output;
    },
  };
}
