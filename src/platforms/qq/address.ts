import { Throttle } from "../../base/flow/throttle.js";
import { MINUTE } from "../../base/time/clock.js";
import { type Api, gatewayUrl } from "./api.js";
import type { Bookmark } from "./bookmark.js";
import { isExplained } from "./setup.js";

/** Where the socket is. QQ tells it only twice a minute, so it is kept through failures and restarts. */
export class GatewayAddress {
  readonly #checks = new Throttle(1, MINUTE, () => Date.now());

  constructor(
    private readonly api: Api,
    private readonly bookmark: Bookmark,
  ) {}

  /** @param hasFailed the last connection to it failed, so it may have moved */
  async get(hasFailed: boolean): Promise<string> {
    const { url: kept } = this.bookmark;
    if (kept && !hasFailed) return kept;
    const isDue = this.#checks.allows("");
    if (kept && !isDue) return kept;
    this.bookmark.url = await gatewayUrl(this.api).catch((error: unknown) => {
      // Only this call can tell why a socket is refused, such as for the IP allowlist.
      if (!kept || isExplained(error)) throw error;
      return kept;
    });
    return this.bookmark.url;
  }
}
