import type { Place } from "../../src/base/place.js";
import type { Outgoing } from "../../src/platforms/message.js";
import { DeliveryError, type SendKey } from "../../src/platforms/platform.js";
import { MemoryPlatform } from "./memory-platform.js";

/** A platform with no edits, typing or buttons, and two replies to a message. It refuses whatever needs more. */
export class SparsePlatform extends MemoryPlatform {
  takesUnprompted = false;
  takesFiles = true;
  /** Messages that take no more replies. */
  readonly expired = new Set<string>();
  /** For each message that was posted, the one that it replied to. */
  readonly prompts: (string | undefined)[] = [];
  readonly violations: string[] = [];
  refusals = 0;
  readonly #replies = new Map<string, Map<number, string>>();

  constructor(files: "apart" | undefined, count = 2) {
    super();
    Object.assign(this, { edit: undefined, showTyping: undefined });
    const remedy = { en: "Ask the owner.", "zh-CN": "请找群主。", "zh-TW": "請找群主。" };
    const replies = () => ({ count, withinMs: 300_000, remedy });
    this.limits = { ...this.limits, drafts: false, buttons: false, spoilers: false, files, replies };
  }

  override async send(place: Place, message: Outgoing, { key, reply }: SendKey) {
    const { text, file, attachment, buttons, draft } = message;
    if (buttons?.length || draft || ((file || attachment) && (text || !this.limits.files)))
      this.violations.push(`Cannot send ${Object.keys(message)}`);
    if ((file || attachment) && !this.takesFiles) throw new DeliveryError("blocked");
    if (!reply && !this.takesUnprompted) {
      this.refusals++;
      throw new DeliveryError("needs_trigger");
    }
    const taken = (reply && this.#replies.get(reply.to)) ?? new Map<number, string>();
    const earlier = reply && taken.get(reply.number);
    if (earlier) return earlier;
    if (reply && this.expired.has(reply.to)) throw new DeliveryError("reply_spent");
    if (taken.size >= (this.limits.replies?.(place).count ?? 0)) {
      this.violations.push("One reply too many");
      throw new DeliveryError("reply_spent");
    }
    // Only the pair tells a repeat, so the key is made unique.
    const id = await super.send(
      place,
      { ...message, text: text || "📎" },
      { key: `${key}#${this.posted.length}` },
    );
    this.prompts.push(reply?.to);
    if (reply) this.#replies.set(reply.to, taken.set(reply.number, id));
    await this.afterSend();
    return id;
  }

  async isModerator() {
    return false;
  }

  /** Runs once a message is posted, before the bot hears of it. */
  afterSend: () => unknown = () => {};
}
