// The bot's messages, as Discord takes them.
import { createHash } from "node:crypto";
import type { APIActionRowComponent, APIAllowedMentions, APIButtonComponent, RawFile } from "discord.js";
import { clip, wellFormed } from "../../base/text/clip.js";
import { withoutSpoilers } from "../../base/text/marks.js";
import { encodeButton } from "../buttons.js";
import { type Button, DRAFT_MARK, type Outgoing, pingedBy } from "../message.js";
import { ButtonStyle, ComponentType, MessageFlags } from "./library.js";
import { toDiscord } from "./marks.js";

const CONTENT_LENGTH = 2000;
const LONGEST_PING = "<@18446744073709551615> ";
const TAG_LENGTH = 12;
export const MESSAGE_LENGTH: number = CONTENT_LENGTH - LONGEST_PING.length - DRAFT_MARK.length - TAG_LENGTH;

const BUTTONS_PER_ROW = 5;
const LABEL_LENGTH = 80;

type Row = APIActionRowComponent<APIButtonComponent>;

/** Every field is always set, so that an edit replaces all that was there. */
export interface Payload {
  body: {
    content: string;
    allowed_mentions: APIAllowedMentions;
    flags: number;
    components: Row[];
    attachments: { id: number; filename: string }[];
  };
  files: RawFile[];
}

function rowsOf(buttons: readonly Button[]): Row[] {
  const rows: Row[] = [];
  const ids = new Set<string>();
  for (const [index, button] of buttons.entries()) {
    let id = encodeButton(button);
    // Discord refuses two buttons with one id. A trailing & changes nothing when decoded.
    while (ids.has(id)) id += "&";
    ids.add(id);
    if (index % BUTTONS_PER_ROW === 0) rows.push({ type: ComponentType.ActionRow, components: [] });
    const label = clip(wellFormed(button.label), LABEL_LENGTH);
    rows
      .at(-1)
      ?.components.push({ type: ComponentType.Button, style: ButtonStyle.Secondary, label, custom_id: id });
  }
  return rows;
}

/**
 * The draft mark with a digest of the send's key in it, in zero-width characters. History shows no nonce, and
 * a draft's text says nothing about the final text, so only this tells whose draft it is.
 */
export function draftMarkFor(key: string): string {
  const digest = createHash("sha256").update(key).digest().subarray(0, TAG_LENGTH);
  return ` ${String.fromCharCode(...[...digest].map((byte) => 0x200b + (byte % 3)))}${DRAFT_MARK.trim()}`;
}

/** The role of everyone has the server's id, and is never pinged. */
function rolesPingedBy({ pingStaff }: Outgoing, server: string | undefined): string[] {
  if (server === undefined || !pingStaff || !("role" in pingStaff)) return [];
  return /^\d+$/.test(pingStaff.role) && pingStaff.role !== server ? [pingStaff.role] : [];
}

/** @param server without it, no role is mentioned */
export function toPayload(message: Outgoing, server?: string, draftMark: string = DRAFT_MARK): Payload {
  const { text, file, attachment, buttons = [], draft } = message;
  const [users, roles] = [pingedBy(message).map(({ id }) => id), rolesPingedBy(message, server)];
  const mentions = [...users.map((id) => `<@${id}>`), ...roles.map((id) => `<@&${id}>`)].join(" ");
  const files: RawFile[] = attachment ? [{ name: attachment.name, data: attachment.bytes }] : [];
  if (file) files.push({ name: file.name, data: file.content, contentType: "text/plain; charset=utf-8" });
  // Headings, quotes, lists and fences only render at the start of a line.
  const gap = /^(#|>|```|[-*] |\d+\. )/.test(text) ? "\n" : " ";
  const framed = (words: string): string =>
    `${mentions && mentions + gap}${wellFormed(words)}${draft ? draftMark : ""}`.trim();
  const content = framed(toDiscord(text));
  return {
    body: {
      // Discord's form of a mark can be longer than the one that was measured, and too long a message is refused whole.
      content: content.length <= CONTENT_LENGTH ? content : framed(withoutSpoilers(text)),
      allowed_mentions: { parse: [], users, roles, replied_user: false },
      // Previews would bury an answer, and make Discord fetch any address that a model was talked into writing.
      flags: MessageFlags.SuppressEmbeds,
      components: rowsOf(buttons),
      attachments: files.map(({ name }, id) => ({ id, filename: name })),
    },
    files,
  };
}
