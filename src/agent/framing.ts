import { clip, oneLine } from "../base/text/clip.js";

// The model learns who said what from <chat:…> elements. Only this file can write one: in any text that
// passes through here, whatever looks like such a tag is defused.

const TAG_OPENING = /[<＜﹤](?=[\s\p{Cf}/]{0,40}chat[\s\p{Cf}]{0,40}[:：])/giu;
const MAX_ATTRIBUTE_LENGTH = 100;

export function defuse(text: string): string {
  return text.replace(TAG_OPENING, "&lt;");
}

export function element(name: string, attributes: Record<string, string | undefined>, body: string): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${attributeValue(value)}"`,
  );
  return `<chat:${name}${pairs.join("")}>\n${defuse(body)}\n</chat:${name}>`;
}

function attributeValue(value: string): string {
  return clip(oneLine(value), MAX_ATTRIBUTE_LENGTH).replace(
    /["<>＜＞]/g,
    (mark) => `&#${mark.charCodeAt(0)};`,
  );
}
