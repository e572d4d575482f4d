import type { StopReason } from "./messages.js";
import { ModelError } from "./model.js";

/** The reasons that providers give for ending a stream, on any protocol. */
const ENDINGS: readonly [RegExp, StopReason][] = [
  [/^(stop|stop_sequence|end|end_turn|eos|eos_token|completed?|finished|normal)$/, "end"],
  [/^(tool_calls?|tool_use|function_call)$/, "tool_calls"],
  [/^(length|model_length|max_tokens|max_output_tokens)$/, "max_tokens"],
  [/^model_context_window_exceeded$/, "context_full"],
  [/^pause_turn$/, "paused"],
  [/malformed_function_call|^schema_enforcement_failed$/, "malformed"],
  [/content_filter|sensitive|refusal|safety|recitation|prohibited_content|blocklist/, "refusal"],
];

/** Any other reason, such as `network_error` or `aborted`, means that the answer broke off. */
export function stopOf(reason: string): StopReason {
  const stop = ENDINGS.find(([pattern]) => pattern.test(reason.toLowerCase()))?.[1];
  if (stop) return stop;
  throw brokenOff(`The stream ended with the reason "${reason.replace(/[^\w :-]/g, "").slice(0, 60)}".`);
}

export function brokenOff(reason = "The stream ended early."): ModelError {
  return new ModelError("unavailable", { reason });
}
