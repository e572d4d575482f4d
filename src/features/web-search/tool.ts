import { z } from "zod";
import { defineTool, type Tool, type ToolContext, type ToolOutput } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { Limiter, OverloadedError } from "../../base/flow/limiter.js";
import { Throttle } from "../../base/flow/throttle.js";
import { memberKey } from "../../base/place.js";
import { oneLine, printable, wellFormed } from "../../base/text/clip.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { OverBudgetError } from "../../budget/budget.js";
import { payerOfCall } from "../../budget/payer.js";
import type { SearchAccess } from "../../config/web-search.js";
import { WEB_SEARCH_TOOL } from "../../conversation/access/policies.js";
import type { FeatureContext } from "../../conversation/feature.js";
import { estimateTokens, headTokens } from "../../models/tokens.js";
import { SearchAlerts } from "./alerts.js";
import { type Answer, type Result, SearchClient, SearchError } from "./client.js";
import { isEcho } from "./echo.js";
import { namesOf, type Service } from "./services.js";

const SEARCHES_PER_MINUTE = 20;
const AT_ONCE = 4;
/** For a slot, and once more for room in the budget. With the request, that is within the tool's minute. */
const PATIENCE_MS = 15 * SECOND;
const NOTES_TOKENS = 50;

const BUDGETS: Record<OverBudgetError["kind"], string> = {
  member_budget: "the member's daily budget",
  server_budget: "this server's daily budget",
  share_budget: "this place's share of the bot's daily budget",
  background_budget: "the daily budget for scheduled work",
  total_budget: "the bot's daily budget",
};

export function searchWebTool(access: SearchAccess, services: FeatureContext): Tool {
  const { budget, network, activity, now } = services;
  const client = new SearchClient(access, network.fetch);
  const { service } = client;
  const alerts = new SearchAlerts(activity, namesOf(access, service));
  const limiter = new Limiter({ concurrency: AT_ONCE, perMinute: Infinity, shareFactor: 1 });
  const rate = new Throttle(SEARCHES_PER_MINUTE, MINUTE, now);

  const pay = (query: string, context: ToolContext): Promise<Answer> => {
    const { locale, signal } = context;
    let failure: SearchError | undefined;
    return budget.spend({
      payer: payerOfCall(context),
      worstCase: service.dollars,
      limiter,
      patienceMs: PATIENCE_MS,
      signal,
      run: () =>
        client.search(query, locale, signal).catch((error: unknown) => {
          if (error instanceof SearchError) failure = error;
          throw error;
        }),
      // A search that was stopped half-way may still have been billed.
      bill: (answer) => ({ dollars: (answer ?? failure ?? service).dollars }),
    });
  };

  return defineTool({
    name: WEB_SEARCH_TOOL,
    description:
      "Searches the web, and returns the best pages, each with its address and an extract. Use it for what is " +
      "recent or what you do not know. The query goes to an outside service, so keep names and private " +
      "matters from the chat out of it unless they are what is asked about. Members are shown links to the pages.",
    input: z.object({ query: z.string().describe(`A few keywords, in ${limitOf(service)}.`) }),
    // A search changes nothing. After a crash it is made, and paid for, again.
    recovery: "safe",
    timeoutMs: MINUTE,
    async run(input, context): Promise<ToolOutput> {
      const query = checkedQuery(input.query, service);
      if (!rate.allows(memberKey(context.place, context.member)))
        throw new ToolError(
          `Not searched: a member gets ${SEARCHES_PER_MINUTE} searches a minute. They can ask again soon.`,
        );
      try {
        const answer = await pay(query, context);
        alerts.succeeded();
        return present(answer, query, context.maxTokens ?? Infinity);
      } catch (error) {
        if (error instanceof SearchError) alerts.failed(error);
        throw forModel(error);
      }
    },
  });
}

function limitOf({ longestQuery: { characters, words } }: Service): string {
  return `at most ${characters} characters${words ? ` and ${words} words` : ""}`;
}

/** A query that is too long is refused, as a cut one would silently ask something else. */
function checkedQuery(given: string, service: Service): string {
  const query = oneLine(printable(wellFormed(given)));
  const { characters, words = Infinity } = service.longestQuery;
  if (!query) throw new ToolError("Not searched: the query is empty.");
  if ([...query].length > characters || query.split(" ").length > words)
    throw new ToolError(`Not searched: the query may have ${limitOf(service)}. Shorten it and call again.`);
  return query;
}

/** What one member can bring about is a ToolError, which does not open the breaker for everyone. */
function forModel(error: unknown): unknown {
  if (error instanceof OverBudgetError)
    return new ToolError(
      `Not searched: ${BUDGETS[error.kind]} does not cover a search. Do not try again today, and say so in your answer.`,
    );
  const fault = error instanceof SearchError && error.fault;
  if (fault === "rejected") return new ToolError("Not searched: the service refused this query.");
  if (fault === "no_engines")
    return new ToolError("No page was found, but some search engines did not answer, so there may be pages.");
  if (fault === "busy" || error instanceof OverloadedError)
    return new ToolError("Not searched: there are too many searches just now. Say so in your answer.");
  return error;
}

function present({ results, failedEngines, dollars }: Answer, query: string, maxTokens: number): ToolOutput {
  if (results.length === 0) return { content: "No page was found. Try other words.", cost: dollars };
  const share = (maxTokens - NOTES_TOKENS) / results.length;
  const note = failedEngines.length > 0 && "Some search engines did not answer, so pages may be missing.";
  return {
    content: paragraphs(note, ...results.map((result, rank) => entryOf(result, rank + 1, share))),
    pages: results.flatMap(({ title, url }) => (url && !isEcho(url, query) ? { title, url } : [])),
    cost: dollars,
  };
}

/** Only the extract is cut, so that a small window still gets every address. */
function entryOf({ title, url, date, text }: Result, rank: number, tokens: number): string {
  const heading = lines([`[${rank}] ${title}`, url && `Link: ${url}`, date && `Date: ${date}`]);
  const extract = headTokens(text, Math.max(0, tokens - estimateTokens(heading)));
  return lines([heading, extract && `Extract: ${extract}`]);
}
