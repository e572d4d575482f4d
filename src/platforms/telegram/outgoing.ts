// The bot's messages, as Telegram takes them.

import type { InlineKeyboardButton, InlineKeyboardMarkup, Message, MessageEntity } from "grammy/types";
import type { Place } from "../../base/place.js";
import { runsOf } from "../../base/runs.js";
import { clip, oneLine, wellFormed } from "../../base/text/clip.js";
import { SPOILER } from "../../base/text/find-marks.js";
import { stretchesOf, withoutSpoilers } from "../../base/text/marks.js";
import { encodeButton } from "../buttons.js";
import { type Button, DRAFT_MARK, type Outgoing, pingedBy } from "../message.js";
import { escapeHtml, toHtml } from "./html.js";
import { withoutPings } from "./pings.js";
import { isPerson, placeAt } from "./places.js";
import { MOST_ENTITIES } from "./sentinels.js";

const NAME_LENGTH = 64;
export const MESSAGE_LENGTH: number = 4096 - (NAME_LENGTH + 1) - DRAFT_MARK.length;

/** Telegram cuts labels short rather than wrap a row. */
const BUTTONS_PER_ROW = 3;
const LABEL_LENGTH = 64;

/** Starts the data of the button that names a group. No command's name does. */
export const ORIGIN_MARK = "@";
const ORIGIN_SIGN = "👥 ";

export interface Post extends Outgoing {
  /** The title of the group that it `actsOn`. */
  groupTitle?: string | undefined;
}

/**
 * The group that a message in a private chat is about. Its last button holds it: Telegram hands the
 * keyboard back with every press, so this survives a restart, and a client cannot forge it.
 */
export function originOf(message: Message): { place: Place; title: string } | undefined {
  const button = message.reply_markup?.inline_keyboard.at(-1)?.[0];
  if (!button || !("callback_data" in button) || !button.callback_data.startsWith(ORIGIN_MARK))
    return undefined;
  return {
    place: placeAt(button.callback_data.slice(ORIGIN_MARK.length)),
    title: button.text.slice(ORIGIN_SIGN.length),
  };
}

export interface Body {
  text: string;
  parse_mode?: "HTML";
  entities?: MessageEntity[];
  link_preview_options: { is_disabled: true };
  reply_markup?: InlineKeyboardMarkup;
}

export function htmlBody(post: Post): Body {
  const mention = mentionsOf(post)
    .map(({ name, url }) => (url ? `<a href="${url}">${escapeHtml(name)}</a>` : escapeHtml(name)))
    .join(" ");
  return { ...bodyOf(post, mention, toHtml(textOf(post))), parse_mode: "HTML" };
}

/** The Markdown as it was written, for when Telegram refuses the HTML. */
export function plainBody(post: Post): Body {
  const mentions = mentionsOf(post);
  const entities: MessageEntity[] = [];
  let from = 0;
  for (const { name, url } of mentions) {
    if (url) entities.push({ type: "text_link", offset: from, length: name.length, url });
    from += name.length + 1;
  }
  const text = textOf(post);
  for (const { start, end } of stretchesOf(text, SPOILER))
    entities.push({ type: "spoiler", offset: from + start, length: end - start });
  return { ...bodyOf(post, mentions.map(({ name }) => name).join(" "), withoutPings(text)), entities };
}

function textOf({ text, file }: Post): string {
  const whole = wellFormed(text.trim() ? text : (file?.name ?? ""));
  return stretchesOf(whole, SPOILER).length < MOST_ENTITIES ? whole : withoutSpoilers(whole);
}

function mentionsOf(post: Post): { name: string; url?: string }[] {
  return pingedBy(post).map((ping) => {
    const name = withoutPings(clip(oneLine(wellFormed(ping.name)), NAME_LENGTH)) || "👤";
    return isPerson(ping.id) ? { name, url: `tg://user?id=${ping.id}` } : { name };
  });
}

function bodyOf({ draft, buttons = [], actsOn, groupTitle = "" }: Post, mention: string, text: string): Body {
  const rows = rowsOf(buttons);
  if (actsOn && rows.length > 0)
    rows.push([{ text: ORIGIN_SIGN + clip(groupTitle, 40), callback_data: ORIGIN_MARK + actsOn.channel }]);
  return {
    text: `${mention && `${mention}\n`}${text}${draft ? DRAFT_MARK : ""}`,
    // Previews would bury an answer, and make Telegram fetch any address that a model was talked into writing.
    link_preview_options: { is_disabled: true },
    ...(rows.length > 0 && { reply_markup: { inline_keyboard: rows } }),
  };
}

function rowsOf(buttons: readonly Button[]): InlineKeyboardButton[][] {
  const keys = buttons.map((button) => ({
    text: clip(wellFormed(button.label), LABEL_LENGTH),
    callback_data: encodeButton(button),
  }));
  return runsOf(keys, (_key, _previous, row) => row.length < BUTTONS_PER_ROW);
}
