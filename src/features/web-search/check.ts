import { type Finding, failure, ok, warning } from "../../base/errors.js";
import { operatorLocale } from "../../base/locale/operator.js";
import { networkOf } from "../../base/net/network.js";
import { formatDollars } from "../../base/text/figures.js";
import type { Config } from "../../config/schema.js";
import type { SearchAccess } from "../../config/web-search.js";
import { SearchClient, SearchError } from "./client.js";
import { namesOf } from "./services.js";
import { checkTexts, SEARCH_FAULTS } from "./texts.js";

const QUERY = "Wikipedia";

/** No service can be tried but by a search, so without `onCost` only a free one is. */
export async function checkSearch(
  access: SearchAccess,
  config: Config,
  onCost?: (dollars: number) => void,
): Promise<Finding[]> {
  const client = new SearchClient(access, (await networkOf(config)).fetch);
  const { service, endpoint } = client;
  const texts = checkTexts();
  if (service.dollars > 0 && !onCost)
    return [ok(texts.notTried(service.title, endpoint.host, formatDollars(service.dollars)))];

  const names = namesOf(access, service);
  const { failed, fixes } = SEARCH_FAULTS[operatorLocale()];
  try {
    const { results, failedEngines, dollars } = await client.search(QUERY, "en");
    onCost?.(dollars);
    const found = texts.found(service.title, results.length, QUERY);
    return [
      results.length > 0 ? ok(found) : warning(found, fixes.wrong_address(names)),
      ...failedEngines.map((engine) => warning(texts.engineFailed(engine), fixes.no_engines(names))),
    ];
  } catch (error) {
    if (!(error instanceof SearchError)) throw error;
    onCost?.(error.dollars);
    return [failure(failed(names, error.detail), fixes[error.fault](names))];
  }
}
