import { randomUUID } from "node:crypto";
import { createInterface, type Interface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import type { Locale } from "../../base/locale/catalogue.js";
import type { Member, Place, Share } from "../../base/place.js";
import { spellTime } from "../../base/time/wall-clock.js";
import type { Invocation, TypedCommand } from "../command.js";
import { subjectOf } from "../command-line.js";
import type { Button, Outgoing } from "../message.js";
import type { Host, Platform, PlatformLimits, SendKey } from "../platform.js";
import { Screen, withoutEscapes } from "./screen.js";
import { TERMINAL } from "./texts.js";

interface TerminalOptions {
  input: Readable;
  output: Writable;
  /** A person is typing. Otherwise each line of input is answered before the next is read. */
  interactive: boolean;
  name: string;
  locale: Locale;
  /** The input has ended, or the member has typed /q. */
  onLeave(): void;
}

type Invoker = Pick<Invocation, "id" | "place" | "member" | "locale" | "may">;

const TERMINAL_MEMBER_ID = "terminal";
const PLACE: Place = { platform: "terminal", channel: "main", parents: [], route: 0 };

export class TerminalPlatform implements Platform {
  readonly name = PLACE.platform;
  readonly limits: PlatformLimits;
  readonly formatTime = spellTime;
  readonly #member: Member;
  readonly #screen: Screen;
  #lines: Interface | undefined;
  #buttons: readonly Button[] = [];
  /** Lines that are still being answered. */
  #busy = 0;
  /** For each of those, what ends the wait for it early. */
  readonly #releases = new Map<string, () => void>();
  #hasPrompt = false;

  constructor(private readonly options: TerminalOptions) {
    this.#member = { id: TERMINAL_MEMBER_ID, name: options.name, roles: [] };
    this.#screen = new Screen(options.output, () => this.#prompt());
    // The reader of a pipe has gone, as `head` does.
    options.output.on("error", () => options.onLeave());
    this.limits = {
      // Its one reader sees the marks.
      spoilers: true,
      messageLength: Infinity,
      messagesPerAnswer: Infinity,
      requestsPerSecond: Infinity,
      writeWindows: (): [] => [],
      drafts: options.interactive,
      buttons: true,
      files: "attached",
    };
  }

  async share(): Promise<Share> {
    return { platform: this.name, shardIds: [0], shardCount: 1 };
  }

  async start(host: Host): Promise<void> {
    const { input, output, interactive, locale } = this.options;
    const lines = createInterface({
      input,
      output: interactive ? output : undefined,
      terminal: interactive,
      crlfDelay: Infinity,
    });
    this.#lines = lines;
    this.#hasPrompt = interactive;
    lines.on("SIGINT", () => this.#interrupt(lines, host));
    if (interactive) this.#screen.show(randomUUID(), TERMINAL[locale].welcome, false);
    this.#read(lines, host).then(() => this.#lines === lines && this.options.onLeave(), host.failed);
    if (input.readableEnded) lines.close();
  }

  async stop(): Promise<void> {
    const lines = this.#lines;
    this.#lines = undefined;
    lines?.close();
  }

  isConnected(): boolean {
    return this.#lines !== undefined;
  }

  async send(place: Place, message: Outgoing, { key }: SendKey): Promise<string> {
    await this.edit(place, key, message);
    return key;
  }

  async edit(_place: Place, messageId: string, message: Outgoing): Promise<void> {
    this.#show(messageId, message);
    this.#release(message);
  }

  /** Whoever sits at the terminal is the operator. */
  async owners(): Promise<string[]> {
    return [TERMINAL_MEMBER_ID];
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
    const { interactive } = this.options;
    for await (const typed of lines) {
      const line = typed.trim();
      if (/^\/(q|quit|exit)$/i.test(line)) break;
      const handled = this.#handle(line, host);
      // A person may type /stop, or press a button, while an answer is under way.
      if (interactive) handled.catch(host.failed);
      else await handled;
    }
    this.#hasPrompt = false;
    if (this.#lines !== lines) return;
    if (!interactive) await host.settled(PLACE);
    else if (this.#busy > 0) await this.#stopTurn(host);
  }

  /** Ctrl-C stops an answer, or else clears the line, or else leaves. */
  #interrupt(lines: Interface, host: Host): void {
    if (this.#busy > 0) void this.#stopTurn(host);
    else if (lines.line === "") lines.close();
    else for (const name of ["e", "u"]) lines.write(null, { ctrl: true, name });
  }

  async #stopTurn(host: Host): Promise<void> {
    await host.invoke({ ...this.#invoker(), command: "stop", options: {} });
  }

  #prompt(): Interface | undefined {
    return this.#hasPrompt && this.#busy === 0 ? this.#lines : undefined;
  }

  async #handle(line: string, host: Host): Promise<void> {
    const invoker = this.#invoker();
    const released = new Promise<void>((release) => this.#releases.set(invoker.id, release));
    this.#busy++;
    try {
      if (!line) return;
      const wasMessage = await this.#dispatch(line, invoker, host);
      if (wasMessage || !this.options.interactive) await Promise.race([host.settled(PLACE), released]);
    } finally {
      this.#releases.delete(invoker.id);
      this.#busy--;
      this.#prompt()?.prompt(true);
    }
  }

  /** Resolves to whether the line was a message and no command. */
  async #dispatch(line: string, invoker: Invoker, host: Host): Promise<boolean> {
    const pressed = /^\/\d+$/.test(line);
    const typed: TypedCommand | undefined = pressed
      ? this.#buttons[Number(line.slice(1)) - 1]
      : host.parse(line);
    if (typed) {
      // There is no message to point at, so a command that acts on one takes the text that follows it.
      const { target } = subjectOf(line, host.commands, { author: this.#member.name, files: [] });
      const { command, options, typedIn } = typed;
      const reply = await host.invoke({ ...invoker, command, options, typedIn, target, pressed });
      for (const message of reply.messages) this.#show(invoker.id, message);
    } else if (pressed) {
      this.#show(invoker.id, { text: TERMINAL[this.options.locale].noButton });
    } else {
      await host.receive({
        ...invoker,
        text: line,
        files: [],
        quotes: [],
        sentAt: Date.now(),
        addressed: true,
      });
    }
    return !typed && !pressed;
  }

  /** A person gets the prompt back with the answer, even if a task still runs. A pipe is read further for an approval. */
  #release({ replyTo, draft, buttons = [] }: Outgoing): void {
    if (this.options.interactive) {
      if (replyTo && !draft) this.#releases.get(replyTo)?.();
    } else if (buttons.some(({ command }) => command === "approve")) {
      for (const release of this.#releases.values()) release();
    }
  }

  #invoker(): Invoker {
    const may = { manageMessages: true, manageServer: true };
    return { id: randomUUID(), place: PLACE, member: this.#member, locale: this.options.locale, may };
  }

  #show(id: string, { text, file, buttons = [], draft = false }: Outgoing): void {
    if (buttons.length > 0) this.#buttons = buttons;
    const menu = buttons.map(({ label }, index) => `/${index + 1} ${label}`).join("   ");
    const parts = [
      withoutEscapes(text, draft),
      file?.content,
      menu && `${TERMINAL[this.options.locale].press} ${menu}`,
    ];
    this.#screen.show(id, parts.filter(Boolean).join("\n\n"), draft);
  }
}
