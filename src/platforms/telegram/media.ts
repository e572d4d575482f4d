// What a message carries besides its text.
import type { ExternalReplyInfo, Message, RichBlock, Sticker } from "grammy/types";
import { fileNameOf } from "../../base/text/marks.js";
import { type FileRef, unsupported } from "../message.js";
import { allBlocks } from "./rich.js";

type Carrier = Message | ExternalReplyInfo;

/** In the order of preference, as an animation also comes as a document. Each has a name for a file that lacks one. */
const FILE_KINDS = {
  animation: "animation.mp4",
  document: "document",
  voice: "voice.ogg",
  voice_note: "voice.ogg",
  audio: "audio",
  video: "video.mp4",
  video_note: "video.mp4",
} as const;

const VOICE_KINDS = ["voice", "voice_note", "video_note"];

const UNREADABLE_KINDS = [
  "contact",
  "dice",
  "game",
  "story",
  "invoice",
  "paid_media",
  "giveaway",
  "giveaway_winners",
  "checklist",
];

type Media = Partial<
  Record<keyof typeof FILE_KINDS, { file_id: string; file_size?: number; file_name?: string }>
> &
  Pick<Message, "photo" | "live_photo" | "has_media_spoiler"> & { has_spoiler?: true };

/** Video is passed on like any file, so that the member is told that it was left out. */
export function filesOf(message: Carrier): FileRef[] {
  if (message.sticker) return pictureOf(message.sticker);
  const blocks: RichBlock[] = "rich_message" in message ? (message.rich_message?.blocks ?? []) : [];
  return [message, ...allBlocks(blocks)].flatMap((part) => fileIn(part as Media));
}

/** No model reads a moving sticker, but its thumbnail is a still picture. */
function pictureOf(sticker: Sticker): FileRef[] {
  const still = sticker.is_animated || sticker.is_video ? sticker.thumbnail : sticker;
  return still ? [{ name: "sticker", ref: still.file_id, size: still.file_size }] : [];
}

function fileIn(message: Media): FileRef[] {
  const isSpoiler = message.has_media_spoiler ?? message.has_spoiler;
  const largestPhoto = (message.photo ?? message.live_photo?.photo)?.at(-1);
  if (largestPhoto)
    return [
      { name: fileNameOf("photo.jpg", isSpoiler), ref: largestPhoto.file_id, size: largestPhoto.file_size },
    ];
  for (const [kind, fallback] of Object.entries(FILE_KINDS)) {
    const file = message[kind as keyof typeof FILE_KINDS];
    if (!file) continue;
    // Telegram shows no name on what it covers.
    const name = fileNameOf((!isSpoiler && file.file_name) || fallback, isSpoiler);
    const isVoice = VOICE_KINDS.includes(kind) || undefined;
    return [{ name, ref: file.file_id, size: file.file_size, isVoice }];
  }
  return [];
}

/** Words for the model about content that is neither text nor a file. */
export function describeOtherContent(message: Carrier): string {
  const { location, venue, poll, sticker } = message;
  if (sticker) return sticker.emoji ? `[sticker: ${sticker.emoji}]` : "[sticker]";
  if (venue) return `[Place: ${venue.title}, ${venue.address}]`;
  if (location) return `[Location: ${location.latitude}, ${location.longitude}]`;
  if (poll) return `[Poll: ${poll.question} (${poll.options.map(({ text }) => text).join(" / ")})]`;
  const kind = UNREADABLE_KINDS.find((candidate) => candidate in message);
  return kind ? unsupported(kind) : "";
}
