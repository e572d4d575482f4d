import { randomUUID } from "node:crypto";
import { createInterface, type Interface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import type { Locale } from "../../i18n/catalogue.js";
import { TERMINAL } from "../../i18n/terminal.js";
import { spellTime } from "../../time/wall-clock.js";
import { parseCommandLine } from "../command-line.js";
import type { Member, Place, Share } from "../place.js";
import type { Button, Host, Outgoing, Platform, PlatformLimits, SendKey } from "../platform.js";
import { Screen } from "./screen.js";

export interface TerminalOptions {
  input: Readable;
  output: Writable;
  /** A person is typing. Otherwise each line of input is answered before the next is read. */
  interactive: boolean;
  name: string;
  locale: Locale;
  /** The input has ended, or the member has typed /q. */
  onLeave(): void;
}

/** Whoever sits at the terminal is the operator. */
export const TERMINAL_MEMBER_ID = "terminal";
const PLACE: Place = { platform: "terminal", channel: "main", parents: [], route: 0 };

export class TerminalPlatform implements Platform {
  readonly name = PLACE.platform;
  readonly limits: PlatformLimits;
  readonly formatTime = spellTime;
  readonly #options: TerminalOptions;
  readonly #member: Member;
  readonly #screen: Screen;
  #lines: Interface | undefined;
  #buttons: readonly Button[] = [];
  /** Lines that are still being answered. */
  #busy = 0;

  constructor(options: TerminalOptions) {
    this.#options = options;
    this.#member = { id: TERMINAL_MEMBER_ID, name: options.name, roles: [] };
    this.#screen = new Screen(options.output, () =>
      options.interactive && this.#busy === 0 ? this.#lines : undefined,
    );
    this.limits = {
      messageLength: Infinity,
      messagesPerAnswer: Infinity,
      requestsPerSecond: Infinity,
      writeWindows: (): [] => [],
      drafts: options.interactive,
      typingLastsMs: 60_000,
    };
  }

  async share(): Promise<Share> {
    return { platform: this.name, shardIds: [0], shardCount: 1 };
  }

  async start(host: Host): Promise<void> {
    const { input, output, interactive, locale } = this.#options;
    const lines = createInterface({
      input,
      output: interactive ? output : undefined,
      terminal: interactive,
      crlfDelay: Infinity,
    });
    this.#lines = lines;
    lines.on("SIGINT", () => {
      if (this.#busy === 0) lines.close();
      else void host.invoke({ ...this.#invoker(), command: "stop", options: {} });
    });
    if (interactive) this.#screen.show(randomUUID(), TERMINAL[locale].welcome, false);
    this.#read(lines, host).then(() => this.#lines === lines && this.#options.onLeave(), host.failed);
  }

  async stop(): Promise<void> {
    const lines = this.#lines;
    this.#lines = undefined;
    lines?.close();
  }

  isConnected(): boolean {
    return this.#lines !== undefined;
  }

  async send(_place: Place, message: Outgoing, { key }: SendKey): Promise<string> {
    this.#show(key, message);
    return key;
  }

  async edit(_place: Place, messageId: string, message: Outgoing): Promise<void> {
    this.#show(messageId, message);
  }

  async showTyping(): Promise<void> {
    // The missing prompt already shows that the bot is at work.
  }

  async directPlace(): Promise<Place> {
    return PLACE;
  }

  download(): Promise<never> {
    return Promise.reject(new Error("A terminal has no attachments."));
  }

  hearsEverything(): boolean {
    return true;
  }

  async #read(lines: Interface, host: Host): Promise<void> {
    const { interactive } = this.#options;
    for await (const typed of lines) {
      const line = typed.trim();
      if (/^\/(q|quit|exit)$/i.test(line)) break;
      const handled = this.#handle(line, host);
      // A person may type /stop, or press a button, while an answer is under way.
      if (interactive) handled.catch(host.failed);
      else await handled;
    }
    if (interactive && this.#busy > 0)
      await host.invoke({ ...this.#invoker(), command: "stop", options: {} });
  }

  async #handle(line: string, host: Host): Promise<void> {
    this.#busy++;
    try {
      if (line) await this.#dispatch(line, host);
      if (line) await host.settled(PLACE);
    } finally {
      this.#busy--;
      if (this.#options.interactive && this.#busy === 0) this.#lines?.prompt();
    }
  }

  async #dispatch(line: string, host: Host): Promise<void> {
    const invoker = this.#invoker();
    const pressed = /^\/\d+$/.test(line);
    const typed = pressed ? this.#buttons[Number(line.slice(1)) - 1] : parseCommandLine(line, host.commands);
    if (!typed) {
      if (pressed) return this.#show(invoker.id, { text: TERMINAL[invoker.locale].noButton });
      return host.receive({
        ...invoker,
        text: line,
        files: [],
        quotes: [],
        sentAt: Date.now(),
        addressed: true,
      });
    }
    // There is no message to point at, so a command that acts on one takes the text that follows it.
    const target = { author: this.#member.name, text: line.replace(/^\S+\s*/, ""), files: [] };
    const reply = await host.invoke({
      ...invoker,
      command: typed.command,
      options: typed.options,
      target,
      pressed,
    });
    for (const message of reply.messages) this.#show(invoker.id, message);
  }

  #invoker(): {
    id: string;
    place: Place;
    member: Member;
    locale: Locale;
    may: { manageMessages: true; manageServer: true };
  } {
    const may = { manageMessages: true, manageServer: true } as const;
    return { id: randomUUID(), place: PLACE, member: this.#member, locale: this.#options.locale, may };
  }

  #show(id: string, { text, file, buttons = [], draft = false }: Outgoing): void {
    if (buttons.length > 0) this.#buttons = buttons;
    const menu = buttons.map(({ label }, index) => `/${index + 1} ${label}`).join("   ");
    const parts = [text, file?.content, menu && `${TERMINAL[this.#options.locale].press} ${menu}`];
    this.#screen.show(id, parts.filter(Boolean).join("\n\n"), draft);
  }
}
