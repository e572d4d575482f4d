// Files to and from Feishu's store.

import { MEBIBYTE } from "../../base/bytes.js";
import { clip, oneLine } from "../../base/text/clip.js";
import type { FileRef } from "../message.js";
import { DeliveryError } from "../platform.js";
import { type Api, SCOPES } from "./api.js";
import { is, isMissingRoute, isRefusal } from "./errors.js";
import { withoutPings } from "./markdown.js";
import type { Body } from "./outgoing.js";

const MOST_BYTES = { image: 10 * MEBIBYTE, file: 30 * MEBIBYTE };
const NAME_LENGTH = 200;

/** A file is fetched by way of the message that holds it. */
export function refTo(messageId: string, type: "image" | "file", key: string): string {
  return `${messageId}/${type}/${key}`;
}

export async function download(
  api: Api,
  { ref }: FileRef,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  const [, message, type, key] = /^(om_[\w-]+)\/(image|file)\/([\w-]+)$/.exec(ref) ?? [];
  if (!key) throw new Error("This is not a file of Feishu's");
  const options = { params: { type }, responseType: "stream", signal } as const;
  return api.get(`im/v1/messages/${message}/resources/${key}`, options);
}

/** Resolves to the message that shows the file. A picture shows as one, unless Feishu finds that it is none. */
export async function upload(api: Api, name: string, bytes: Buffer): Promise<Body> {
  if (bytes.length === 0 || bytes.length > MOST_BYTES.file) throw new DeliveryError("blocked");
  const isPicture = /\.(png|jpe?g|gif|webp|bmp)$/i.test(name) && bytes.length <= MOST_BYTES.image;
  try {
    return (isPicture && (await asImage(api, bytes))) || (await asFile(api, name, bytes));
  } catch (error) {
    if (isMissingRoute(error)) throw new DeliveryError("blocked", error);
    throw is("scopeMissing", error) ? new DeliveryError("blocked", error, SCOPES.uploads[0]) : error;
  }
}

async function asImage(api: Api, image: Buffer): Promise<Body | undefined> {
  try {
    const stored = await api.call(({ im }) => im.v1.image.create({ data: { image_type: "message", image } }));
    return { msg_type: "image", content: JSON.stringify({ image_key: stored?.image_key }) };
  } catch (error) {
    if (!isRefusal(error) || is("scopeMissing", error)) throw error;
    return undefined;
  }
}

async function asFile(api: Api, name: string, file: Buffer): Promise<Body> {
  const file_name = withoutPings(clip(oneLine(name), NAME_LENGTH)) || "file";
  const stored = await api.call(({ im }) =>
    im.v1.file.create({ data: { file_type: "stream", file_name, file } }),
  );
  return { msg_type: "file", content: JSON.stringify({ file_key: stored?.file_key }) };
}
