// The bot's messages, as QQ takes them.
import { languageOf, localeFor } from "../../base/locale/detect.js";
import { clip, oneLine, wellFormed } from "../../base/text/clip.js";
import { paragraphs } from "../../base/text/markdown.js";
import { type Outgoing, pingedBy } from "../message.js";
import { isOpenId } from "./places.js";
import { QQ } from "./texts.js";

/** As in Tencent's own client. QQ takes about 5,000, which leaves room for a ping and a note. */
export const MESSAGE_LENGTH = 4500;
const NAME_LENGTH = 40;

/** What is stripped from a message so that QQ accepts it. */
export interface Form {
  /** No Markdown, and no quote of the message that it replies to. */
  isBare: boolean;
  isUnlinked: boolean;
}

export type Body =
  | { msg_type: 0; content: string; message_reference?: { message_id: string } }
  | { msg_type: 2; markdown: { content: string } }
  | { msg_type: 7; media: { file_info: string } };

const CODE = /(`{3,}|^~{3,})[\s\S]*?(?:\1|(?![\s\S]))|(?<![\\`])(``?)(?!`).*?(?<!`)\2(?!`)/gm;
const LINK = /!?\[((?:[^[\]\n\\]|\\.)*)\]\((https?:\/\/[^\s()]+(?:\([^\s()]*\)[^\s()]*)?)\)/g;
const BRACKETED_TARGET = /(?<=\]\()<(https?:\/\/[^\s<>]+)>(?=\))/g;
const ADDRESS = /https?:\/\/(?:[^\s/@]*@)?([\w.-]+)(?:[!#-&*-;=?-_a-~]|\([\w%-]*\))*(?<![.,;:!?*~])/gi;
const MARKUP = /[*_~`[]|^ *[#>|]/m;

/** @param quoted the index of the message that it replies to */
export function bodyOf(message: Outgoing, { isBare, isUnlinked }: Form, quoted: string | undefined): Body {
  const pinged = pingedBy(message);
  const whole = inProse(wellFormed(message.text), withPlainTargets);
  const words = (isUnlinked ? withoutLinks(whole) : whole).trim() || "…";
  const markdown = withWebLinksOnly(words);
  // Only Markdown can ping, and only plain text can quote: some clients show Markdown with a quote twice.
  const isBetterPlain = quoted !== undefined && pinged.length === 0 && !MARKUP.test(words);
  if (!isBare && !isBetterPlain && hasSameCode(markdown, words)) {
    const tags = pinged.filter(({ id }) => isOpenId(id)).map(({ id }) => `<qqbot-at-user id="${id}" />`);
    const mention = tags.length > 0 ? `${tags.join(" ")}\n\n` : "";
    return { msg_type: 2, markdown: { content: mention + defused(markdown) } };
  }
  const names = pinged.map(({ name }) => `＠${clip(oneLine(wellFormed(name)), NAME_LENGTH)}`).join(" ");
  const quote = quoted !== undefined && !isBare && { message_reference: { message_id: quoted } };
  return { msg_type: 0, content: defused((names && `${names}\n`) + inProse(words, unmarked)), ...quote };
}

/** Changes all but the code. */
function inProse(markdown: string, change: (prose: string) => string): string {
  let [changed, from] = ["", 0];
  for (const { 0: code, index } of markdown.matchAll(CODE)) {
    changed += change(markdown.slice(from, index)) + code;
    from = index + code.length;
  }
  return changed + change(markdown.slice(from));
}

function hasSameCode(one: string, other: string): boolean {
  return String(one.match(CODE)) === String(other.match(CODE));
}

/** QQ's Markdown lists no `[label](<address>)`. */
function withPlainTargets(prose: string): string {
  return prose.replace(BRACKETED_TARGET, (_, url: string) =>
    url.replaceAll("(", "%28").replaceAll(")", "%29"),
  );
}

/** QQ's tags mention members and make commands to click, also inside code. The full-width signs look alike. */
function defused(text: string): string {
  return text
    .replace(/\\?<(?=\s*\/?(?:qqbot-|[@#]!?[\w-]+>|emoji:|faceType=))/gi, "＜")
    .replace(ADDRESS, (address) => address.replace(/(?<=\/)@(?=(?:everyone|all)\b)/gi, "%40"))
    .replace(/@(?=(?:everyone|all)\b|全[体體]成[员員])/gi, "＠")
    .replace(/(mqq\w*):(?=\/\/)/gi, "$1：");
}

/**
 * QQ fetches any picture that a model was talked into naming, and its own scheme of links runs commands.
 * Code is no exception, since QQ may disagree on where it ends. Code that this would change goes as plain text.
 */
function withWebLinksOnly(text: string): string {
  const linked = text
    .replace(LINK, (link) => link.replace(/^!/, ""))
    .replace(/\]\((?!https?:\/\/)/gi, "] (")
    .replace(/\]:(?=\s*\S*[:&])(?!\s*https?:\/\/)/gi, "]：")
    .replace(/<(?=(?:a|img)\s)/gi, "＜");
  return /\][(:]/.test(linked) ? linked.replaceAll("![", "! [") : linked;
}

/** Takes out the marks that would only be in the way. Those of struck text carry meaning, and stay. */
function unmarked(prose: string): string {
  return prose
    .replace(LINK, (_, label: string, url: string) =>
      label && label !== url ? `${label} ${url} ` : `${url} `,
    )
    .replace(/^#{1,6} +/gm, "")
    .replace(/(?<![\w)\\*/])\*\*(?=\S)([^*\n]+)(?<=[^\s\\])\*\*/g, "$1")
    .replace(/\\([\\`*_~|[\]<>#])/g, "$1");
}

/** Keeps each link's label and the name of its site. QQ takes any dotted name for a link, such as index.js. */
function withoutLinks(text: string): string {
  const named = text
    .replace(LINK, (_, label: string, url: string) => (label && label !== url ? `${label} (${url})` : url))
    .replace(ADDRESS, "$1")
    .replace(/(?<=[a-z\d])\.(?=[a-z]{2})|\b\d{1,3}(?:\.\d{1,3}){3}\b/gi, (dots) => dots.replaceAll(".", "·"));
  const texts = QQ[localeFor(languageOf(text) ?? "zh", undefined)];
  const hadLinks = /https?:\/\/|www\./i.test(text);
  return paragraphs(named, hadLinks && texts.linksLeftOut, !hasSameCode(named, text) && texts.dotsReplaced);
}
