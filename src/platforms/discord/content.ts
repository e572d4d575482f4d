// What a Discord message says and carries, in whichever form it was posted.
import type { APIEmbed, APIMessage, APIMessageSnapshotFields, APIUnfurledMediaItem } from "discord.js";
import { withEmbedded } from "../../base/text/embedded.js";
import { lines } from "../../base/text/markdown.js";
import { fileNameOf, hidden } from "../../base/text/marks.js";
import type { FileRef } from "../message.js";
import { AttachmentFlags, ComponentType, EmbedType, MessageFlags } from "./library.js";
import { fromDiscord } from "./marks.js";

export type Content = APIMessageSnapshotFields & Pick<APIMessage, "poll">;

interface Component {
  type: ComponentType;
  components?: readonly Component[];
  accessory?: Component;
  content?: string;
  media?: APIUnfurledMediaItem;
  file?: APIUnfurledMediaItem;
  items?: readonly { media: APIUnfurledMediaItem; spoiler?: boolean }[];
  spoiler?: boolean;
}

/** What lies in a hidden container is hidden too. */
function flattened(components: readonly Component[] = [], isHidden = false): Component[] {
  return components.flatMap((component) => {
    const spoiler = isHidden || component.spoiler === true;
    const inner = [...(component.components ?? []), ...(component.accessory ? [component.accessory] : [])];
    return [{ ...component, spoiler }, ...flattened(inner, spoiler)];
  });
}

function displayedText({ type, content = "", spoiler }: Component): string | undefined {
  if (type !== ComponentType.TextDisplay) return undefined;
  const text = fromDiscord(content);
  return spoiler ? hidden(text) : text;
}

function pollText({ poll }: Content): string | undefined {
  const answers = poll?.answers.map(({ poll_media: { text, emoji } }) => text ?? emoji?.name);
  return poll && `[Poll: ${poll.question.text} (${answers?.join(" / ")})]`;
}

/** What the author wrote, without embeds. */
export function writtenText(content: Content): string {
  return lines([
    fromDiscord(content.content ?? ""),
    ...flattened(content.components).map(displayedText),
    pollText(content),
    ...(content.sticker_items ?? []).map(({ name }) => `[sticker: ${name}]`),
  ]);
}

export function embedText({ author, title, description, fields = [], footer }: APIEmbed): string {
  return lines([
    author?.name,
    title,
    description && fromDiscord(description),
    ...fields.map((f) => `${f.name}: ${fromDiscord(f.value)}`),
    footer?.text,
  ]);
}

export function fullText(contents: readonly Content[]): string {
  const embeds = contents.flatMap(({ embeds }) => embeds);
  return withEmbedded(lines(contents.map(writtenText)), lines(embeds.map(embedText)));
}

export function attachmentsOf(content: Pick<Content, "attachments" | "flags">): FileRef[] {
  const isVoice = Boolean((content.flags ?? 0) & MessageFlags.IsVoiceMessage) || undefined;
  return content.attachments.map(({ filename, url, size, flags = 0 }) => {
    const name = fileNameOf(filename, Boolean(flags & AttachmentFlags.IsSpoiler));
    return { name, ref: url, size, isVoice };
  });
}

/** A page's preview has a picture too, which is not what anyone posted. */
function pictureIn({ type = EmbedType.Rich, image, thumbnail }: APIEmbed): { url: string } | undefined {
  if (type === EmbedType.Image) return image ?? thumbnail;
  return type === EmbedType.Rich ? image : undefined;
}

/** One that lies outside Discord's file store is not downloaded, and the member is told so. */
export function filesOf(content: Content): FileRef[] {
  const attached = attachmentsOf(content);
  const shown = [
    ...content.embeds.map((embed) => ({ media: pictureIn(embed), spoiler: false })),
    ...flattened(content.components).flatMap(({ media, file, items = [], spoiler }) => [
      { media: media ?? file, spoiler },
      ...items.map((item) => ({ media: item.media, spoiler: spoiler || item.spoiler })),
    ]),
  ];
  const pathOf = (url: string): string => url.replace(/[?#].*/, "");
  const others = shown.flatMap(({ media: { url = "" } = {}, spoiler }) => {
    if (!/^https?:/.test(url) || attached.some(({ ref }) => pathOf(ref) === pathOf(url))) return [];
    return { name: fileNameOf(pathOf(url).split("/").at(-1) || "image", spoiler), ref: url };
  });
  return [...attached, ...others];
}
