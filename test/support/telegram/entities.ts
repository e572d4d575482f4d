// Telegram's reading of HTML, and the entities that it finds in any text by itself.
import { type Entity, mistake } from "./world.js";

const TYPES: Record<string, string> = {
  b: "bold",
  i: "italic",
  u: "underline",
  s: "strikethrough",
  "tg-spoiler": "spoiler",
  a: "text_link",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
};
const NAMED: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"' };

const unparsable = (why: string) => mistake(`can't parse entities: ${why}`);

function decode(html: string) {
  return html.replace(/&(?:\w+;)?|[<>]/g, (found) => {
    const character = NAMED[found];
    if (!character) throw unparsable(`unescaped ${found}`);
    return character;
  });
}

export function parseHtml(html: string) {
  let text = "";
  const entities: Entity[] = [];
  const open: { tag: string; offset: number; url?: string }[] = [];
  for (const [index, piece] of html.split(/(<[^<>]*>)/).entries()) {
    if (index % 2 === 0) {
      text += decode(piece);
      continue;
    }
    const [, closing, tag = "", url] =
      /^<(\/?)([\w-]+)(?: href="([^"]*)"| class="language-[^"]+")?>$/.exec(piece) ?? [];
    const type = TYPES[tag];
    if (!type) throw unparsable(`unsupported tag ${piece}`);
    if (closing) {
      const start = open.pop();
      if (start?.tag !== tag) throw unparsable(`unmatched end tag ${piece}`);
      entities.push({ type, offset: start.offset, length: text.length - start.offset, url: start.url });
    } else {
      if (["a", "blockquote"].includes(tag) && open.some((outer) => outer.tag === tag))
        throw unparsable(`nested ${tag}`);
      open.push({ tag, offset: text.length, url: url && decode(url) });
    }
  }
  if (open.length > 0) throw unparsable("a tag has no end");
  return { text, entities: asShown(entities) };
}

/** Code takes no other format, and a message no more than a hundred entities. Telegram drops the rest unasked. */
export function asShown(entities: Entity[]) {
  const endOf = ({ offset, length }: Entity) => offset + length;
  const code = entities.filter(({ type }) => /code|pre/.test(type));
  const parts = entities.flatMap((entity) => {
    if (!/spoiler|strikethrough/.test(entity.type)) return entity;
    const inside = code.filter((one) => one.offset < endOf(entity) && entity.offset < endOf(one));
    const starts = [entity.offset, ...inside.map(endOf)];
    const ends = [...inside.map(({ offset }) => offset), endOf(entity)];
    return starts.map((offset, index) => ({ ...entity, offset, length: (ends[index] ?? 0) - offset }));
  });
  return parts.filter(({ length }) => length > 0).slice(0, 100);
}

export function findEntities(text: string): Entity[] {
  return [...text.matchAll(/(?<![\p{L}\p{N}_])@\w{3,32}|^\/\w+(@\w+)?/gu)].map(({ 0: found, index }) => ({
    type: found.startsWith("@") ? "mention" : "bot_command",
    offset: index,
    length: found.length,
  }));
}

export function pingsIn(text: string, entities: Entity[]) {
  const isInCode = (at: number) =>
    entities.some(
      ({ type, offset, length }) => /code|pre/.test(type) && at >= offset && at < offset + length,
    );
  return [
    ...findEntities(text)
      .filter(({ type, offset }) => type === "mention" && !isInCode(offset))
      .map(({ offset, length }) => text.slice(offset, offset + length)),
    ...entities.flatMap(({ url }) => /^tg:\/\/user\?id=(\d+)/i.exec(url ?? "")?.[1] ?? []),
  ];
}
