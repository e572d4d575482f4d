// The bot's messages, as Feishu takes them.
import { z } from "zod";
import type { Place } from "../../base/place.js";
import { clip, head, oneLine } from "../../base/text/clip.js";
import { encodeButton } from "../buttons.js";
import { type Button, DRAFT_MARK, type Outgoing, pingedBy } from "../message.js";
import { toCardMarkdown, toPlainLine, withoutPings } from "./markdown.js";
import { isPerson } from "./places.js";

export const MESSAGE_LENGTH = 5000;
/** Of the 30 KB in a request, this leaves room for its other fields. */
const CARD_BYTES = 29_500;
const LENGTH = { name: 64, label: 40, preview: 60 };

export interface Body {
  msg_type: "interactive" | "text" | "file" | "image";
  content: string;
}

/** What Feishu hands back with a press, which tells neither the thread nor whether the chat is a direct one. */
export const buttonValue = z.object({
  action: z.string(),
  channel: z.string(),
  actsOn: z.string().optional(),
});

/** The message as a card with Markdown, and then without, for when that is refused. Only those that fit. */
export function cardsOf(message: Outgoing, place: Place): Body[] {
  const { text, draft, buttons = [] } = message;
  const shown = `${text.trim() ? text : "…"}${draft ? DRAFT_MARK : ""}`;
  const mention = pingedBy(message)
    .map((ping) => (isPerson(ping.id) ? `<at id=${ping.id}></at>` : toCardMarkdown(nameOf(ping))))
    .join(" ");
  const cardWith = (words: object): Body => ({
    msg_type: "interactive",
    content: JSON.stringify({
      schema: "2.0",
      config: {
        update_multi: true,
        enable_forward: buttons.length === 0,
        // Notifications and the list of chats show this.
        summary: { content: clip(toPlainLine(head(text, LENGTH.preview * 4)), LENGTH.preview) },
      },
      body: {
        elements: [
          ...(mention ? [{ tag: "markdown", content: mention }] : []),
          words,
          ...(buttons.length > 0 ? [rowOf(buttons, place, message.actsOn)] : []),
        ],
      },
    }),
  });
  return [
    cardWith({ tag: "markdown", content: toCardMarkdown(shown) }),
    cardWith({ tag: "div", text: { tag: "plain_text", content: withoutPings(shown) } }),
  ].filter((body) => Buffer.byteLength(JSON.stringify(body)) <= CARD_BYTES);
}

/** For when no card is taken. It cannot be edited, and has no buttons. */
export function textOf(message: Outgoing): Body {
  const mention = pingedBy(message)
    .map((ping) => (isPerson(ping.id) ? `<at user_id="${ping.id}"></at>` : nameOf(ping)))
    .join(" ");
  const content = JSON.stringify({ text: `${mention ? `${mention}\n` : ""}${withoutPings(message.text)}` });
  return { msg_type: "text", content };
}

function nameOf({ name }: { name: string }): string {
  return withoutPings(clip(oneLine(name), LENGTH.name));
}

function rowOf(buttons: readonly Button[], { channel }: Place, actsOn: Place | undefined): object {
  const columns = buttons.map((button) => {
    const value: z.infer<typeof buttonValue> = {
      action: encodeButton(button),
      channel,
      actsOn: actsOn?.channel,
    };
    const text = { tag: "plain_text", content: withoutPings(clip(oneLine(button.label), LENGTH.label)) };
    return {
      tag: "column",
      width: "auto",
      elements: [{ tag: "button", text, behaviors: [{ type: "callback", value }] }],
    };
  });
  return { tag: "column_set", flex_mode: "flow", columns };
}
