// Struck text and spoilers pass through the Markdown parser as noncharacters, and become tags afterwards.
// The parser has no spoilers, and wants spaces around marks, which Chinese does not write.
import { type Mark, SPOILER } from "../../base/text/find-marks.js";
import { replaceMarked } from "../../base/text/marks.js";
import { withoutPings } from "./pings.js";

/** Telegram drops all formatting after the hundredth entity, and mentions take up to six. */
export const MOST_ENTITIES = 94;

const SENTINELS = {
  s: { open: "\ufdd0", close: "\ufdd1" },
  "tg-spoiler": { open: "\ufdd2", close: "\ufdd3" },
};
const ANY_SENTINEL = /([\ufdd0-\ufdd3])/g;
const PIECE = /(<pre>.*?<\/pre>|<code>.*?<\/code>)|(<[^>]*>)|[^<]+/gs;

export function withSentinels(text: string, marks: readonly Mark[]): string {
  return marks.reduce(
    (whole, mark) => {
      const { open, close } = SENTINELS[mark === SPOILER ? "tg-spoiler" : "s"];
      return replaceMarked(whole, mark, (inside) => open + inside + close);
    },
    text.replace(ANY_SENTINEL, ""),
  );
}

/** Each run of text gets tags of its own, so that they never cross other tags. */
export function withTags(html: string): string {
  if (html.search(ANY_SENTINEL) === -1) return html;
  const active = new Set<string>();
  const follow = (sign: string): boolean =>
    Object.entries(SENTINELS).some(([tag, { open, close }]) => {
      if (sign === open) active.add(tag);
      if (sign === close) active.delete(tag);
      return sign === open || sign === close;
    });
  const wrap = (run: string): string =>
    follow(run) || run === "" ? "" : [...active].reduce((inner, tag) => `<${tag}>${inner}</${tag}>`, run);

  return html.replace(PIECE, (piece, code?: string, tag?: string) => {
    if (tag) return tag.replace(ANY_SENTINEL, (sign) => (follow(sign) ? "" : sign));
    if (code && active.size === 0 && code.search(ANY_SENTINEL) === -1) return code;
    // Telegram neither hides nor strikes code, so it becomes ordinary text.
    const text = code ? withoutPings(code.replace(/<[^>]*>/g, "")) : piece;
    return text.split(ANY_SENTINEL).map(wrap).join("");
  });
}
