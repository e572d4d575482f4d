// What Feishu shows of a message's content, and what it refuses.
import { Refusal, type Shown, type World } from "./world.js";

interface Element {
  tag: string;
  content?: string;
  text?: { tag: string; content: string };
  columns?: Element[];
  elements?: Element[];
  behaviors?: { type: string; value: object }[];
}

const MOST_TABLES = 5;
const CONTACT = /\w@[\w-]+\.[a-z]|\b1[3-9]\d[ -]?\d{4}[ -]?\d{4}\b|\b0\d{2,3}-\d{7,8}\b|\+\d[\d ()-]{8,}\d/i;
const CODE = /(^```[\s\S]*?(?:^```|(?![\s\S]))|`[^`\n]+`)/m;

/** The worst case: a tag pings wherever it stands, in code too. */
function pingsIn(text: string) {
  const tags = [...text.matchAll(/<\s*at\s+(?:ids?|user_id|email)\s*=\s*["']?([\w@.,]+)/gi)];
  return [...tags.map(([, id = ""]) => id), ...(text.includes("@_all") ? ["all"] : [])];
}

function renderMarkdown(world: World, markdown: string) {
  const parts = markdown.split(CODE);
  const prose = parts.filter((_, index) => index % 2 === 0).join("\n");
  if (/!\[[^\]]*\]\((?!img_)/.test(prose)) throw world.violation(230099, "card contains invalid image keys");
  if ((prose.match(/^\|?\s*-+\s*\|/gm)?.length ?? 0) > MOST_TABLES)
    throw new Refusal(230099, "card table number over limit");
  const render = (part: string) =>
    part.replace(/<[a-z/][^>]*>/gi, "").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));
  return parts.map((part, index) => (index % 2 === 0 ? render(part) : part)).join("");
}

function showCard(world: World, content: string): Shown {
  const card = JSON.parse(content);
  if (card.schema !== "2.0" || card.config?.update_multi !== true)
    throw world.violation(230099, "a card must be of schema 2.0 and shared");
  const shown: Shown = { text: "", pings: pingsIn(content.replaceAll('\\"', '"')), buttons: [] };
  const lines: string[] = [];
  const visit = ({ tag, content = "", text, columns, elements, behaviors }: Element) => {
    if (tag === "markdown") lines.push(renderMarkdown(world, content));
    else if (tag === "div" && text?.tag === "plain_text") lines.push(text.content);
    else if (tag === "column_set" || tag === "column") (columns ?? elements ?? []).forEach(visit);
    else if (tag === "button" && text?.content && typeof behaviors?.[0]?.value === "object")
      shown.buttons.push({ label: text.content, value: behaviors[0].value });
    else throw world.violation(230099, `a card cannot hold this ${tag}`);
    if (tag === "markdown" || tag === "div") shown.isMarkdown = tag === "markdown";
  };
  card.body.elements.forEach(visit);
  return { ...shown, text: lines.filter(Boolean).join("\n") };
}

export function show(world: World, type: string, content: string, bodyBytes: number): Shown {
  if (bodyBytes > (type === "text" ? 150_000 : 30_000)) throw world.violation(230025, "the body is too long");
  if (world.options.auditsContacts && CONTACT.test(content.normalize("NFKC")))
    throw new Refusal(
      230028,
      "The messages do NOT pass the audit, ext=contain sensitive data: EMAIL_ADDRESS",
    );
  if (type === "interactive") return showCard(world, content);
  const { text, file_key, image_key } = JSON.parse(content);
  if (type === "text" && text)
    return { text: text.replace(/<at [^>]*><\/at>[ \n]/g, ""), pings: pingsIn(text), buttons: [] };
  const file = world.files.get({ file: file_key, image: image_key }[type]);
  if (!file) throw world.violation(230001, `invalid content of a ${type}`);
  return { text: "", pings: [], buttons: [], file };
}
