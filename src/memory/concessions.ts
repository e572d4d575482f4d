import { isDeepStrictEqual } from "node:util";
import { type Message, textOf } from "../models/messages.js";
import { sizeOfMessages } from "../models/tokens.js";
import type { Window, WindowTurn } from "./memory.js";

/**
 * What one turn does without, to get past a provider that objects and does not say to what. Nothing is
 * deleted: every turn first tries the whole conversation, since a refusal is free and may not last.
 */
export interface Concession {
  /** The positions of the turns that are left out. */
  setAside: number[];
  /** Earlier turns go as words alone: no images, calls or reasoning. */
  isPlain: boolean;
  /** Of the request's own images. */
  withoutImages: boolean;
  withoutContext: boolean;
}

export const NO_CONCESSION: Concession = {
  setAside: [],
  isPlain: false,
  withoutImages: false,
  withoutContext: false,
};

/** The summary's position. Turns count from 1. */
export const SUMMARY = 0;

const IMAGE_LEFT_OUT = "[An image was attached here, but the provider refused it.]";

/** What to try, least costly first. */
export function concessionsFor(
  window: Window,
  { hasImages, hasContext }: { hasImages: boolean; hasContext: boolean },
  isFiltered: boolean,
): Concession[] {
  const all = positionsIn(window);
  const suspects = suspectsIn(window);
  const hasOldImages = window.turns.some(({ messages }) => messages.some(hasImage));
  const hasDetail = hasOldImages || window.turns.some(({ messages }) => messages.some(hasToolUse));
  const known = { ...NO_CONCESSION, setAside: suspects };
  const bare = { ...known, isPlain: hasDetail, withoutImages: hasImages };
  // The provider has accepted everything before the latest answer, unless something else has changed.
  const latest = [...new Set([...suspects, ...all.slice(-1)])];
  // What a filter objects to is most likely the request itself, which should not be sent again and again.
  const wider = [latest, ...(isFiltered ? [] : halvesOf(all)), all];

  const concessions = [
    NO_CONCESSION,
    // Turn by turn, this narrows the suspects down to the one that is to blame.
    ...halvesOf(suspects).map((setAside) => ({ ...known, setAside })),
    known,
    { ...known, isPlain: hasOldImages },
    { ...known, withoutImages: hasImages },
    bare,
    { ...known, withoutContext: hasContext },
    ...wider.map((setAside) => ({ ...bare, setAside, withoutContext: hasContext && setAside === all })),
  ];
  return concessions
    .filter((each, index) => concessions.findIndex((other) => isDeepStrictEqual(each, other)) === index)
    .slice(1);
}

/** The turns that the latest answer's prompt left out, one of which the provider probably objects to. */
export function suspectsIn(window: Window): number[] {
  const step = window.turns.findLast(({ turn }) => turn.steps.length > 0)?.turn.steps.at(-1);
  return positionsIn(window).filter((position) => step?.setAside?.includes(position));
}

/** The window as the model gets it. */
export function conceded(window: Window, { setAside, isPlain }: Concession): Window {
  const turns = window.turns.filter(({ turn }) => !setAside.includes(turn.position));
  const summary = setAside.includes(SUMMARY) ? [] : window.summary;
  return { ...window, summary, turns: isPlain ? turns.map(inWordsAlone) : turns };
}

function inWordsAlone(entry: WindowTurn): WindowTurn {
  const [asked] = entry.messages;
  const answered = entry.messages.at(-1);
  if (asked?.role !== "user" || answered?.role !== "assistant") return entry;
  const messages: Message[] = [
    {
      role: "user",
      content: asked.content.map((block) =>
        block.type === "text" ? block : { type: "text", text: IMAGE_LEFT_OUT },
      ),
    },
    {
      role: "assistant",
      content: [{ type: "text", text: entry.turn.reply?.text || textOf(answered.content) }],
    },
  ];
  return { ...entry, messages, tokens: sizeOfMessages(messages) };
}

function positionsIn({ summary, turns }: Window): number[] {
  return [...(summary.length > 0 ? [SUMMARY] : []), ...turns.map(({ turn }) => turn.position)];
}

function halvesOf(positions: number[]): number[][] {
  const middle = Math.floor(positions.length / 2);
  return middle === 0 ? [] : [positions.slice(0, middle), positions.slice(middle)];
}

function hasImage(message: Message): boolean {
  return message.role === "user" && message.content.some(({ type }) => type === "image");
}

function hasToolUse(message: Message): boolean {
  return message.role === "tool";
}
