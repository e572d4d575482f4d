import { inEveryLocale } from "../../base/locale/catalogue.js";
import type { Services } from "../../conversation/bot.js";
import type { SearchError } from "./client.js";
import type { Fault, Names } from "./services.js";
import { SEARCH_FAULTS } from "./texts.js";

/** How many searches in a row must fail before a fault is told. One that may pass by itself waits. */
const PATIENCE: Record<Exclude<Fault, "rejected">, number> = {
  bad_key: 1,
  no_credit: 1,
  wrong_address: 1,
  json_off: 1,
  limiter_on: 1,
  no_engines: 3,
  unavailable: 3,
  busy: 10,
};

/** Tells the operators when searching stops working, and when it works again. */
export class SearchAlerts {
  #failures = 0;

  constructor(
    private readonly activity: Services["activity"],
    private readonly names: Names,
  ) {}

  failed({ fault, detail }: SearchError): void {
    if (fault === "rejected" || ++this.#failures < PATIENCE[fault]) return;
    this.activity.emit("trouble", `search_${fault}`, {
      trouble: inEveryLocale(SEARCH_FAULTS, (texts) =>
        texts.alert(texts.failed(this.names, detail), texts.fixes[fault](this.names)),
      ),
      over: inEveryLocale(SEARCH_FAULTS, (texts) => texts.over),
    });
  }

  succeeded(): void {
    this.#failures = 0;
    for (const fault of Object.keys(PATIENCE)) this.activity.emit("over", `search_${fault}`);
  }
}
