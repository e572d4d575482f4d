import { z } from "zod";
import { type Locale, shellLocale } from "../../base/locale/catalogue.js";
import { DAY, HOUR, SECOND } from "../../base/time/clock.js";
import type { Services } from "../../conversation/bot.js";
import { writtenLocale } from "../../conversation/preferences.js";
import { faultOf } from "../../delivery/outbox.js";
import type { ActiveAlerts } from "./active-alerts.js";

/** By cause: the day on which it was last told, and, until that is told too, the words for when it is over. */
const toldSchema = z.record(
  z.string(),
  z.object({ day: z.string(), over: z.string().optional(), isNotice: z.boolean().optional() }),
);
type Told = z.infer<typeof toldSchema>;

const KEPT_MS = 30 * DAY;
const RETRY_AFTER_MS = 30 * SECOND;

/** One operator on one platform, and what they have been told. It is stored, but works without the store too. */
export class Recipient {
  #told: Told = {};
  #locale: Locale | undefined;
  #retryAt = 0;

  constructor(
    private readonly services: Pick<Services, "store" | "config" | "log" | "now">,
    /** As in `memberKey`. */
    private readonly key: string,
    private readonly tell: (text: string) => Promise<void>,
  ) {}

  /** Takes in what an earlier or another process has told them. */
  async recall(active: ActiveAlerts): Promise<void> {
    const { cache, members } = this.services.store;
    const stored = toldSchema.parse((await cache.get(`alerts:${this.key}`)) ?? {});
    // What was told while the store was down is not in it.
    const isNews = ([cause, { day }]: [string, Told[string]]): boolean =>
      day >= (this.#told[cause]?.day ?? "");
    Object.assign(this.#told, Object.fromEntries(Object.entries(stored).filter(isNews)));
    const own = await members.get(this.key);
    const follows = this.services.config.BOT_LANGUAGE === "auto";
    this.#locale = own.locale ?? (follows ? writtenLocale(own, shellLocale(process.env)) : undefined);
    for (const [cause, { over }] of Object.entries(this.#told)) if (over) active.inherit(cause);
  }

  /** Sends first and stores after: an alert had better come twice than never. */
  async update(active: ActiveAlerts, today: string, canStore: boolean): Promise<void> {
    const { store, log, now } = this.services;
    if (now() < this.#retryAt || this.#news(active, today).lines.length === 0) return;
    const unstored = (err: unknown): void => log.warn({ err }, "an alert may be repeated");
    if (canStore) await this.recall(active).catch(unstored);
    const { lines, told } = this.#news(active, today);
    try {
      for (const line of lines) await this.tell(line);
    } catch (err) {
      // A bare id names an operator on every platform, and they may be on only one.
      log.warn({ operator: this.key, err }, "an alert did not reach an operator");
      const fault = faultOf(err);
      if (fault !== "unreachable" && fault !== "blocked") {
        this.#retryAt = now() + (fault === "needs_trigger" ? HOUR : RETRY_AFTER_MS);
        return;
      }
    }
    this.#told = told;
    if (canStore) await store.cache.set(`alerts:${this.key}`, told, KEPT_MS).catch(unstored);
  }

  #news(active: ActiveAlerts, today: string): { lines: string[]; told: Told } {
    const { BOT_LANGUAGE } = this.services.config;
    const locale = this.#locale ?? (BOT_LANGUAGE === "auto" ? shellLocale(process.env) : BOT_LANGUAGE);
    const told = { ...this.#told };
    const lines: string[] = [];
    for (const [cause, { trouble, over }] of active.troubles) {
      if (told[cause]?.day === today) continue;
      lines.push(`⚠️ ${trouble[locale]}`);
      told[cause] = { day: today, over: over[locale] };
    }
    for (const [cause, words] of active.notices ?? []) {
      if (told[cause]) continue;
      lines.push(`🔔 ${words[locale]}`);
      told[cause] = { day: today, isNotice: true };
    }
    for (const [cause, { day, over, isNotice }] of Object.entries(told)) {
      if (isNotice && (day === today || (active.notices?.has(cause) ?? true))) continue;
      if (over && !active.isOver(cause)) continue;
      if (over) lines.push(`✅ ${over}`);
      if (day === today) told[cause] = { day };
      else delete told[cause];
    }
    // The budget's two alerts end with the same words.
    return { lines: [...new Set(lines)], told };
  }
}
