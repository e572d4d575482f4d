// What sets one company's chat completions apart, as responders for the relay stand-in.

import type { RelayBody } from "../relay-server.js";
import type { RecordedRequest, Reply } from "./types.js";

type Request = RecordedRequest<RelayBody>;

const refuse = (message: string): Reply => ({ error: { status: 400, message } });

const QWEN_BUDGETS: Record<string, number> = { low: 4096, medium: 16_384, high: 262_144, xhigh: 262_144 };
const ANSWER_TOKENS = 100;

/** A model that thinks for as long as it may. `max_tokens` bounds its answer alone. */
function thinkingFor(tokens: number, { max_completion_tokens: limit = Infinity }: RelayBody): Reply {
  const output = Math.min(tokens + ANSWER_TOKENS, Number(limit));
  return { thinking: "嗯……", text: output > tokens ? "好" : "", usage: { output } };
}

export function dashScope({ body }: Request): Reply {
  const { reasoning_effort: effort, thinking_budget: given, max_completion_tokens: limit } = body;
  if (effort && given) return refuse("'reasoning_effort' and 'thinking_budget' cannot be set simultaneously");
  const budget = Number(given ?? QWEN_BUDGETS[effort ?? ""] ?? 131_072);
  if ((effort || given) && budget >= Number(limit))
    return refuse(`max_completion_tokens [${limit}] must be greater than thinking_budget [${budget}]`);
  return thinkingFor(budget, body);
}

export function ark({ body }: Request): Reply {
  if (body.max_tokens && body.max_completion_tokens)
    return refuse("max_tokens and max_completion_tokens cannot be set at the same time");
  return body.max_completion_tokens ? thinkingFor(4000, body) : thinkingFor(32_768, body);
}

/** Moonshot's error names the place in a schema, but never the tool. */
export function moonshot({ body }: Request): Reply | undefined {
  const [fault] = (body.tools ?? []).flatMap(({ function: { parameters } }) =>
    faultsIn(parameters, "root", Object(parameters.$defs)),
  );
  if (fault)
    return refuse(
      `tools.function.parameters is not a valid moonshot flavored json schema, details: <${fault}>`,
    );
}

function faultsIn(schema: unknown, path: string, $defs: object): string[] {
  const at = (fault: string) => [`At path '${path.replace("root.", "")}': ${fault}`];
  if (typeof schema !== "object" || Array.isArray(schema)) return at("schema must be an object");
  const { $ref = "#", type, anyOf, items, properties = {}, $defs: own = {}, required = [] } = Object(schema);
  if ($ref !== "#" && !$ref.startsWith("#/$defs/")) return at("references must start with #/$defs/");
  if ($ref !== "#" && !($ref.slice("#/$defs/".length) in $defs)) return at("invalid $ref path");
  if (type && anyOf)
    return at("when using anyOf, type should be defined in anyOf items instead of the parent schema");
  if (required.some((name: string) => properties[name]?.$ref === "#"))
    return at("detected infinite recursion without termination condition");
  const inner = [
    ...Object.entries(properties).map(([name, each]) => [`properties.${name}`, each]),
    ...Object.entries(own).map(([name, each]) => [`$defs.${name}`, each]),
    ...(anyOf ?? []).map((each: unknown) => ["anyOf", each]),
    ...(items === undefined ? [] : [["items", items]]),
  ];
  return inner.flatMap(([step, each]) => faultsIn(each, `${path}.${step}`, $defs));
}
