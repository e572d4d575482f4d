import { abortable } from "../../src/base/flow/async.js";
import {
  type AssistantBlock,
  callsOf,
  NO_USAGE,
  type Source,
  type StopReason,
  textOf,
  type Usage,
} from "../../src/models/messages.js";
import type { Model, ModelRequest, ModelResponse, StreamListener } from "../../src/models/model.js";
import { sizeOfMessages, sizeOfPreamble } from "../../src/models/tokens.js";

export interface Line {
  text?: string;
  /** Each is a tool's name and its input. A string input is sent as it stands. */
  calls?: [name: string, input?: unknown][];
  stop?: StopReason;
  usage?: Partial<Usage>;
  sources?: Source[];
  /** After the text has streamed, the call waits for this. */
  hold?: Promise<unknown>;
  /** Thrown after the text has streamed. */
  error?: Error;
}

export interface Seen extends ModelRequest {
  /** All that the request says, for `toContain`. */
  allText: string;
  /** The running turn's user messages. */
  asked: string;
  /** The results of the last step. */
  results: { content: string; isError: boolean }[];
  tokens: number;
}

export type Cue = Line | string | ((request: Seen) => Line | string | Promise<Line | string>);

/** A model that says what it is told to. An unexpected or invalid request is a violation, which fails the test. */
export class ScriptedModel implements Model {
  readonly can = { seeImages: true, useTools: true, searchWeb: true };
  readonly requests: Seen[] = [];
  readonly violations: string[] = [];
  #script: Cue[] = [];
  #standing: Cue | undefined;
  #calls = 0;

  constructor(readonly id = "anthropic/claude-sonnet-5-6") {}

  script(...cues: Cue[]) {
    this.#script.push(...cues);
  }

  /** Answers whenever the script is empty. */
  respondWith(cue: Cue) {
    this.#standing = cue;
  }

  get last() {
    return this.requests.at(-1) as Seen;
  }

  async generate(request: ModelRequest, listener: StreamListener): Promise<ModelResponse> {
    const seen = see(request);
    this.requests.push(seen);
    this.violations.push(...faultsOf(request));
    const cue = this.#script.shift() ?? this.#standing;
    if (cue === undefined) {
      this.violations.push(`An unexpected call: ${seen.asked}`);
      throw new Error("The scripted model did not expect this call.");
    }
    const said =
      typeof cue === "function" ? await abortable(Promise.resolve(cue(seen)), listener.signal) : cue;
    const line = typeof said === "string" ? { text: said } : said;
    const usage = { ...NO_USAGE, input: seen.tokens, output: 20, ...line.usage };
    if (!line.error || line.text) listener.onAccepted({ ...usage, output: 0 });
    if (line.text) listener.onText(line.text);
    if (line.hold) await abortable(line.hold, listener.signal);
    if (line.error) throw line.error;

    const content: AssistantBlock[] = line.text ? [{ type: "text", text: line.text }] : [];
    for (const [name, input = {}] of line.calls ?? []) {
      const json = typeof input === "string" ? input : JSON.stringify(input);
      content.push({ type: "tool_call", id: `call_${++this.#calls}`, name, arguments: json });
    }
    return {
      content,
      stop: line.stop ?? (line.calls ? "tool_calls" : "end"),
      usage,
      sources: line.sources ?? [],
    };
  }
}

function see(request: ModelRequest): Seen {
  const messages = [...request.history.flat(), ...request.current];
  const texts = messages.flatMap((message) =>
    message.role === "tool" ? message.answers.map(({ content }) => content) : textOf(message.content),
  );
  const last = request.current.findLast(({ role }) => role !== "user");
  return {
    ...request,
    allText: [request.system, ...texts].join("\n"),
    asked: request.current
      .flatMap((message) => (message.role === "user" ? textOf(message.content) : []))
      .join("\n"),
    results: last?.role === "tool" ? last.answers : [],
    tokens: sizeOfPreamble(request.system, request.tools) + sizeOfMessages(messages),
  };
}

function faultsOf({ history, current }: ModelRequest) {
  const messages = [...history.flat(), ...current];
  return messages.flatMap((message, index) => {
    if (message.role !== "tool" && message.content.length === 0) return "An empty message";
    const [before, after] = [messages[index - 1], messages[index + 1]];
    if (message.role === "tool") return before?.role === "assistant" ? [] : "Results without calls";
    const asked = message.role === "assistant" ? callsOf(message.content).map(({ id }) => id) : [];
    const answered = after?.role === "tool" ? after.answers.map(({ callId }) => callId) : [];
    return asked.join() === answered.join() ? [] : `Calls ${asked} are answered by ${answered}`;
  });
}

/** A promise that the test resolves. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}
