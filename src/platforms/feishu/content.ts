// What a message holds, as text and files.
import { parseJson } from "../../base/json.js";
import { lines } from "../../base/text/markdown.js";
import { type FileRef, unsupported } from "../message.js";
import { unformatted } from "../spans.js";
import { cardText } from "./card.js";
import { type Fields, fields, list, words } from "./fields.js";
import { refTo } from "./files.js";
import { postText } from "./post.js";

export interface Content {
  /** Mentions are still placeholders, such as `@_user_1`. */
  text: string;
  files: FileRef[];
}

export function contentOf(id: string, type: string, json: string): Content {
  const body = fields(parseJson(json));
  if (type === "post") return postOf(id, body);
  if (["image", "file", "media"].includes(type)) return { text: "", files: filesIn(id, [body]) };
  if (type !== "audio") return { text: textOf(type, body), files: [] };
  return {
    text: "",
    files: filesIn(id, [body]).map((file) => ({ ...file, name: "voice.ogg", isVoice: true })),
  };
}

function textOf(type: string, body: Fields): string {
  switch (type) {
    case "text":
      return unformatted(words(body.text));
    case "interactive":
      return cardText(body);
    case "merge_forward":
      return "";
    // Feishu lets no bot fetch a sticker's picture.
    case "sticker":
      return "[sticker]";
    case "location":
      return `[Location: ${words(body.name)} (${body.latitude}, ${body.longitude})]`;
    case "todo":
      return `[To-do: ${postText(fields(body.summary))}]`;
    case "vote":
      return `[Poll: ${words(body.topic)} (${list(body.options).map(words).join(" / ")})]`;
    default:
      // An event has a summary, and a call a topic.
      return lines([unsupported(type), words(body.summary), words(body.topic)]);
  }
}

/** A video has the key of its cover too. It is passed on, so that the member is told that it was left out. */
function filesIn(id: string, parts: readonly Fields[]): FileRef[] {
  let images = 0;
  return parts.flatMap(({ file_key, file_name, image_key }) => {
    if (file_key) {
      const name = words(file_name) || (image_key ? "video.mp4" : "file");
      return { name, ref: refTo(id, "file", words(file_key)) };
    }
    return image_key ? { name: `image-${++images}.png`, ref: refTo(id, "image", words(image_key)) } : [];
  });
}

function postOf(id: string, body: Fields): Content {
  // A post may come once for each language.
  const post = "content" in body || "files" in body ? body : fields(Object.values(body)[0]);
  const parts = [...list(post.content).flatMap(list), ...list(post.files)];
  return { text: postText(post), files: filesIn(id, parts.map(fields)) };
}

export interface Mention {
  /** Its placeholder in the text. */
  key: string;
  id: string;
  name: string;
  isBot?: boolean;
}

export const byName = ({ name }: Mention): string => `@${name}`;

/** Replaces the placeholders in one pass, so that a name which looks like one stays a name. */
export function replaceMentions(text: string, mentions: readonly Mention[], write = byName): string {
  return text
    .replace(/@_user_\d+|@_all\b/g, (key) => {
      if (key === "@_all") return "@all";
      const mention = mentions.find((one) => one.key === key);
      return mention ? write(mention) : key;
    })
    .trim();
}

export function withoutOpeningMention(text: string, mentions: readonly Mention[], id: string): string {
  return text.replace(/^\s*(@_user_\d+)/, (whole, key: string) =>
    mentions.some((one) => one.key === key && one.id === id) ? "" : whole,
  );
}
