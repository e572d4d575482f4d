// One tool that a provider refuses fails every request. So it is offered with a plain schema, and if that is
// refused too it is left out. Refused requests are free, which allows a search where the error names no tool.

import { isDeepStrictEqual } from "node:util";
import type { ToolSpec } from "./model.js";
import { plainSchema } from "./schemas.js";

type Treatment = "simplified" | "left out";

const ABOUT_A_TOOL =
  /(tool|function|parameters).{0,80}schema|schema.{0,40}(tool|function|conversion)|function(\.parameters|_?declarations|.name is invalid)|tools[.[]\d+\]?\.(function\.|custom\.)?(parameters|name|description)/i;
/** Anthropic's `tools.3`, OpenAI's `tools[3]`, and Gemini's `tools[0].function_declarations[3]`. */
const POSITION = /\btools[.[](\d+)(?:\]\.function_?declarations\[(\d+))?/gi;
/** After so many refusals, the tools are no longer taken one by one as they are named. */
const MAX_NAMED = 8;

/** What one model's provider has shown of the tools. A tool that changes is a new object, and starts afresh. */
export class ToolRecord {
  accepted = new WeakSet<ToolSpec>();
  readonly treatments = new WeakMap<ToolSpec, Treatment>();
}

/** The tools of one request, through its attempts. */
export class ToolOffer {
  readonly #treatments = new Map<ToolSpec, Treatment>();
  /** Left out on a guess. They get another chance in the next request, which narrows the search. */
  readonly #doubtful = new Set<ToolSpec>();
  /** The only suspect of the latest refusal. It is to blame if the next attempt succeeds. */
  #soleSuspect: ToolSpec | undefined;
  #refusals = 0;
  #hasRestored = false;
  #hasGivenUp = false;

  constructor(
    private readonly all: readonly ToolSpec[],
    private readonly record: ToolRecord,
  ) {}

  get tools(): ToolSpec[] {
    return this.#offered.map((tool) => (this.#treatmentOf(tool) ? simplified(tool) : tool));
  }

  /** Changes the tools that may have caused a refusal with these words. False if none is left to change. */
  retreat(words: string): boolean {
    if (this.#hasGivenUp) return false;
    // A provider may stop taking what it used to take.
    if (this.#refusals === 0 && blamesTool(words) && this.#suspects(words).length === 0)
      this.record.accepted = new WeakSet();
    const named = this.#refusals++ < MAX_NAMED && blamesTool(words) ? namedIn(words, this.#offered) : [];
    const suspects = named.length > 0 ? named : this.#suspects(words);
    this.#soleSuspect = suspects.length === 1 ? suspects[0] : undefined;
    const elaborate = suspects.filter((tool) => !this.#treatmentOf(tool) && simplified(tool) !== tool);
    for (const tool of elaborate) this.#treatments.set(tool, "simplified");
    if (elaborate.length > 0) return true;

    for (const tool of named.length > 0 ? named : suspects.slice(Math.floor(suspects.length / 2))) {
      this.#treatments.set(tool, "left out");
      if (named.length === 0) this.#doubtful.add(tool);
    }
    // Success with no tools at all would prove nothing, so the others come back once.
    if (this.#offered.length === 0 && !this.#hasRestored) {
      this.#hasRestored = true;
      for (const tool of this.#doubtful) if (tool !== this.#soleSuspect) this.#restore(tool);
    }
    // If nothing helped, no tool was to blame.
    this.#hasGivenUp = suspects.length === 0;
    if (this.#hasGivenUp) this.#treatments.clear();
    return !this.#hasGivenUp;
  }

  /** The provider has taken the request. Returns what was changed for it, by the tools' names. */
  accept(): Record<string, Treatment> {
    for (const tool of this.#offered) this.record.accepted.add(tool);
    for (const [tool, treatment] of this.#treatments)
      if (tool === this.#soleSuspect || !this.#doubtful.has(tool))
        this.record.treatments.set(tool, treatment);
    return Object.fromEntries([...this.#treatments].map(([{ name }, treatment]) => [name, treatment]));
  }

  get #offered(): ToolSpec[] {
    return this.all.filter((tool) => this.#treatmentOf(tool) !== "left out");
  }

  #restore(tool: ToolSpec): void {
    this.#treatments.delete(tool);
    this.#doubtful.delete(tool);
  }

  #treatmentOf(tool: ToolSpec): Treatment | undefined {
    return this.#treatments.get(tool) ?? this.record.treatments.get(tool);
  }

  /** The likeliest of the tools that the provider has never taken. The bot's own need an error that blames a tool. */
  #suspects(words: string): ToolSpec[] {
    const untried = this.#offered.filter((tool) => !this.record.accepted.has(tool));
    const external = untried.filter(({ isExternal }) => isExternal);
    const likely = external.length > 0 || !blamesTool(words) ? external : untried;
    // Moonshot names the argument, but not its tool.
    const argument = /\bproperties\.([\w-]+)/.exec(words)?.[1] ?? "";
    const matching = likely.filter(({ inputSchema }) =>
      Object.hasOwn(Object(inputSchema.properties), argument),
    );
    return matching.length > 0 ? matching : likely;
  }
}

export function blamesTool(words: string): boolean {
  return ABOUT_A_TOOL.test(words);
}

function namedIn(words: string, tools: readonly ToolSpec[]): ToolSpec[] {
  const byPosition = [...words.matchAll(POSITION)].flatMap(
    ([, tool, declaration = 0]) => tools[Number(tool) + Number(declaration)] ?? [],
  );
  if (byPosition.length > 0) return byPosition;
  const name = /\b(?:function|tool) ['"`]([\w-]+)/i.exec(words)?.[1];
  return tools.filter((tool) => tool.name === name);
}

/** The model still reads the whole schema, in the description. A tool with nothing to take out stays itself. */
function simplified(tool: ToolSpec): ToolSpec {
  const { name, description, inputSchema } = tool;
  const plain = plainSchema(inputSchema);
  if (isDeepStrictEqual(plain, inputSchema)) return tool;
  const whole = `The arguments must match this JSON Schema: ${JSON.stringify(inputSchema)}`;
  return { name, description: `${description}\n\n${whole}`, inputSchema: plain };
}
