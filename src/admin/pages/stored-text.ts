import { html } from "hono/html";
import { head } from "../../base/text/clip.js";
import { formatCount } from "../../base/text/figures.js";
import type { TurnView } from "../../store/stats/turn-view.js";
import { TOKEN_KINDS } from "../totals.js";
import type { View } from "../view.js";
import type { Html } from "./parts.js";

const MAX_SHOWN_LENGTH = 20_000;

/** Exactly as it was written: Markdown is not rendered, and addresses are not links. */
export function storedText({ texts }: View, text: string, style: "prose" | "code"): Html {
  const shown = head(text, MAX_SHOWN_LENGTH);
  const left = text.length - shown.length;
  return html`<div class="stored ${style}">${shown}</div>
    ${left > 0 && html`<p class="muted">${texts.turn.cut(formatCount(left))}</p>`}`;
}

export function tokensOf({ texts }: View, tokens: TurnView["tokens"]): string {
  const kinds = TOKEN_KINDS.filter((kind) => tokens[kind] > 0);
  return kinds.map((kind) => `${formatCount(tokens[kind])} ${texts.turn[kind]}`).join(" · ");
}
