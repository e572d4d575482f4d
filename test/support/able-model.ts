import type { Reply, RequestView } from "./model-server/types.js";

/** Answers the questions of `doctor --live` from what the request holds, as a capable model would. */
export function ableModel({ images, toolResults, lastUserText, allText, tools }: RequestView): Reply {
  if (images > 0) return { text: "Green." };
  if (toolResults[0]) return { text: `It is ${toolResults[0].content}.` };
  if (lastUserText.startsWith("Whose")) return { text: /(\S+)'s locker\?/.exec(allText)?.[1] ?? "No idea." };
  return { calls: tools.map((name) => ({ name, input: { person: "小岚" } })) };
}
