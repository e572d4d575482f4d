import { SECOND } from "../base/time/clock.js";

/** A member's text, for another platform than its own, where Discord's emoji and times would mean nothing. */
export function withoutNotation(text: string, formatTime: (epochMs: number) => string): string {
  return text
    .replace(/<a?(:\w+:)\d+>/g, "$1")
    .replace(/<t:(\d{1,11})(?::\w)?>/g, (_, seconds: string) => formatTime(Number(seconds) * SECOND));
}
