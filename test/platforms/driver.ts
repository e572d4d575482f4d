import type { Platform } from "../../src/platforms/platform.js";

/** A platform, and a member at the other end of it. */
export interface Driver {
  platform: Platform;
  /** Addresses the bot. */
  say(text: string): unknown;
  task(goal: string): unknown;
  /** Presses the only button of the bot's last message, where there are buttons. */
  press?(label: string): unknown;
  /** The text and files of each message from the bot. */
  shown(): string[];
  pings(): unknown[];
}
