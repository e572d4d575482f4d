// The words of a card. Feishu keeps adding components, so every part is searched rather than a known few.

import { lines } from "../../base/text/markdown.js";
import { unsupported } from "../message.js";
import { addressAfter } from "../spans.js";
import { type Fields, fields, list, words } from "./fields.js";
import { fromCardMarkdown } from "./markdown.js";
import { buttonValue } from "./outgoing.js";
import { spansText } from "./post.js";

/** Feishu's own cards nest five containers deep. */
const DEEPEST = 30;
/** The keys whose strings are shown, in the order of reading. Other strings are ids, colours and sizes. */
const SHOWN = ["title", "subtitle", "label", "text", "content", "placeholder"];
const FIRST = ["header", "i18n_header", ...SHOWN];
const UNSHOWN = ["config", "fallback", "behaviors", "value", "confirm", "hover_tips", "disabled_tips"];
const UNREADABLE: Readonly<Record<string, string>> = {
  img: "picture",
  img_combination: "pictures",
  chart: "chart",
  audio: "audio",
  person: "person",
  person_list: "people",
};

export function cardText(card: Fields): string {
  if (card.type !== "template") return lines(linesOf(card, 0)) || unsupported("card");
  // The template itself stays with its maker.
  const values = Object.entries(fields(fields(card.data).template_variable));
  return lines([
    unsupported("card template"),
    ...values.map(([name, value]) => `${name}: ${cellText(value)}`),
  ]);
}

function linesOf(node: unknown, depth: number): string[] {
  if (depth > DEEPEST) return [unsupported("card")];
  if (Array.isArray(node))
    return node.flatMap((child) =>
      Array.isArray(child) ? rowLines(child, depth) : linesOf(child, depth + 1),
    );
  const part = fields(node);
  if (part.tag === "table") return tableLines(part);
  const inside = innerLines(part, depth);
  if (part.tag === "button") return buttonLines(part, inside.join(" "));
  const tag = words(part.tag);
  return Object.hasOwn(UNREADABLE, tag) ? [unsupported(UNREADABLE[tag] ?? tag), ...inside] : inside;
}

function innerLines(part: Fields, depth: number): string[] {
  const keys = new Set([...FIRST, ...Object.keys(part).filter((key) => !UNSHOWN.includes(key))]);
  const found = [...keys].flatMap((key) => {
    const isByLanguage = key.startsWith("i18n");
    return (isByLanguage ? Object.values(fields(part[key])) : [part[key]]).map((value) => {
      if (typeof value !== "string") return value ? lines(linesOf(value, depth + 1)) : "";
      return isByLanguage || SHOWN.includes(key) ? fromCardMarkdown(value) : "";
    });
  });
  // Languages often repeat each other.
  return [...new Set(found)].filter(Boolean);
}

/** Feishu gives an older card as rows of spans. */
function rowLines(row: readonly unknown[], depth: number): string[] {
  const isSpan = (part: unknown): boolean => ["text", "a", "at"].includes(words(fields(part).tag));
  return [
    spansText(row.filter(isSpan)),
    ...linesOf(
      row.filter((part) => !isSpan(part)),
      depth + 1,
    ),
  ];
}

/** The bot's own buttons are no part of what it said. */
function buttonLines({ url, multi_url, behaviors }: Fields, label: string): string[] {
  const actions = list(behaviors).map(fields);
  if (!label || actions.some(({ value }) => buttonValue.safeParse(value).success)) return [];
  const address = [url, fields(multi_url).url, ...actions.map((one) => one.default_url)]
    .map(words)
    .find(Boolean);
  return [`[Button: ${label}${address ? addressAfter(label, address) : ""}]`];
}

function tableLines({ columns, rows }: Fields): string[] {
  const heads = list(columns).map(fields);
  return [
    heads.map(({ display_name, name }) => words(display_name) || words(name)),
    ...list(rows).map((row) => heads.map(({ name }) => cellText(fields(row)[words(name)]))),
  ].map((cells) => cells.join(" | "));
}

function cellText(value: unknown): string {
  if (typeof value !== "object") return fromCardMarkdown(String(value ?? ""));
  return linesOf(value, 0).join(", ") || (value ? JSON.stringify(value) : "");
}
