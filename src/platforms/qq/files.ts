// Members' files, and where they may be fetched from.

import type { FileRef } from "../message.js";
import type { Attachment } from "./events.js";

const FILE_HOSTS = /\.(qq\.com|qq\.com\.cn|qpic\.cn|ugcimg\.cn)$/;

/** A link is signed for its file and expires. It holds none of the bot's credentials. */
export function fileOf(attachment: Attachment): FileRef[] {
  const { url, filename, content_type: type, size, voice_wav_url: wav, asr_refer_text: heard } = attachment;
  if (type !== "voice")
    return url ? [{ name: filename || type.replace("/", ".") || "file", ref: url, size }] : [];
  // The recording itself is SILK, which no transcriber reads.
  const sound = wav ? { name: "voice.wav", ref: wav } : { name: filename || "voice", ref: url, size };
  return [{ ...sound, isVoice: true, transcript: heard.trim() || undefined }];
}

export function ownUrl(link: string, apiUrl: string): URL {
  // QQ leaves the scheme off some links.
  const whole = /^[a-z]+:/i.test(link) ? link : `https://${link.replace(/^\/\//, "")}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) {
    if (url.origin === new URL(apiUrl).origin) return url;
    if (FILE_HOSTS.test(url.hostname) && !url.port) return Object.assign(url, { protocol: "https:" });
  }
  throw new Error("The file is not in QQ's file store");
}
