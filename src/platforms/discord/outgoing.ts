// The bot's messages, as Discord takes them.
import type { APIActionRowComponent, APIAllowedMentions, APIButtonComponent, RawFile } from "discord.js";
import { clip, wellFormed } from "../../base/text/clip.js";
import { encodeButton } from "../buttons.js";
import { type Button, DRAFT_MARK, type Outgoing } from "../message.js";
import { ButtonStyle, ComponentType, MessageFlags } from "./library.js";

const LONGEST_PING = "<@18446744073709551615> ";
export const MESSAGE_LENGTH: number = 2000 - LONGEST_PING.length - DRAFT_MARK.length;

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

export function toPayload({ text, ping, file, attachment, buttons = [], draft }: Outgoing): Payload {
  const files: RawFile[] = attachment ? [{ name: attachment.name, data: attachment.bytes }] : [];
  if (file) files.push({ name: file.name, data: file.content, contentType: "text/plain; charset=utf-8" });
  // Headings, quotes, lists and fences only render at the start of a line.
  const gap = /^(#|>|```|[-*] |\d+\. )/.test(text) ? "\n" : " ";
  return {
    body: {
      content: `${ping ? `<@${ping.id}>${gap}` : ""}${wellFormed(text)}${draft ? DRAFT_MARK : ""}`.trim(),
      allowed_mentions: { parse: [], users: ping ? [ping.id] : [], replied_user: false },
      // Previews would bury an answer, and make Discord fetch any address that a model was talked into writing.
      flags: MessageFlags.SuppressEmbeds,
      components: rowsOf(buttons),
      attachments: files.map(({ name }, id) => ({ id, filename: name })),
    },
    files,
  };
}
