import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { z } from "zod";
import type { Status } from "../conversation/supervisor.js";
import { ModerationViews } from "../store/stats/moderation.js";
import { Directory, SUBJECTS } from "../store/stats/names.js";
import type { Span } from "../store/stats/slices.js";
import { TurnViews } from "../store/stats/turns.js";
import { PAGES, turnsLink } from "./address.js";
import { listServers, listSources } from "./community.js";
import type { Observed } from "./health.js";
import { communityPage } from "./pages/community.js";
import { problemPage } from "./pages/layout.js";
import { moderationPage } from "./pages/moderation.js";
import { nowPanel } from "./pages/now.js";
import { overviewPage } from "./pages/overview.js";
import type { Html } from "./pages/parts.js";
import { questionsPage } from "./pages/questions.js";
import { turnPage } from "./pages/turn.js";
import { totalPart, turnListPage } from "./pages/turn-list.js";
import { pageOf, readPage } from "./paging.js";
import { dayOf, readDays } from "./period.js";
import { listQuestions, questionsIn } from "./questions.js";
import { buildReport, type Report, type Spenders } from "./report.js";
import type { AdminEnv, View } from "./view.js";

const TURNS_PER_PAGE = 50;
const RECORDS_PER_PAGE = 50;
const OPEN_TURNS_SHOWN = 8;
const FAILURES_SHOWN = 5;

/** The pages. All of them only read. */
export function dashboard(services: Observed, statuses: () => Status[]): Hono<AdminEnv> {
  const { store, config, models, now } = services;
  const turns = new TurnViews(store.database.db);
  const moderation = new ModerationViews(store.database.db);
  const directory = new Directory(store.database.db);
  const renderNow = async (view: View): Promise<Html> =>
    nowPanel(
      view,
      statuses(),
      await turns.open(OPEN_TURNS_SHOWN),
      models.failures().slice(0, FAILURES_SHOWN),
    );

  // Tabs that ask at the same time share one scan.
  const building = new Map<number, Promise<Report>>();
  const reportOn = (days: number): Promise<Report> => {
    const report =
      building.get(days) ??
      buildReport(store.database.db, config, days, now()).finally(() => building.delete(days));
    building.set(days, report);
    return report;
  };

  return new Hono<AdminEnv>()
    .get("/", async (c) => {
      const { view } = c.var;
      const report = await reportOn(daysIn(readQuery(c, PAGES["./"])));
      const idsOf = ({ top }: Spenders): string[] => top.map(({ id }) => id);
      const { members, channels, servers } = report.cost;
      const nameOf = await directory.lookUp({
        member: idsOf(members),
        conversation: idsOf(channels),
        server: idsOf(servers),
      });
      return c.html(overviewPage(view, report, nameOf, await renderNow(view)));
    })
    .get("/now", async (c) => c.html(await renderNow(c.var.view)))
    .get("/turns", async (c) => {
      const { view } = c.var;
      const { from, to, at, after = "", before, ...filter } = readQuery(c, PAGES.turns);
      if (from && to && from > to) return c.redirect(turnsLink(view, { from: to, to: from }));
      const cursor = at === undefined ? undefined : { createdAt: Number(at), id: before ?? after };
      const goesBack = cursor !== undefined && before !== undefined;
      const range = { ...rangeOf(from, to, view), [goesBack ? "before" : "after"]: cursor };
      const found = await turns.find({ ...filter, ...range }, TURNS_PER_PAGE + 1);
      const hasMore = found.length > TURNS_PER_PAGE;
      if (goesBack && !hasMore) return c.redirect(turnsLink(view));
      const list = {
        turns: goesBack ? found.slice(1) : found.slice(0, TURNS_PER_PAGE),
        hasNewer: cursor !== undefined,
        hasOlder: hasMore,
        kinds: await turns.recentKinds(),
      };
      const nameOf = await directory.lookUp(
        Object.fromEntries(SUBJECTS.map((subject) => [subject, [filter[subject]]])),
      );
      return c.html(turnListPage(view, list, nameOf));
    })
    .get("/total", async (c) => {
      const { view } = c.var;
      const { from, to, ...filter } = readQuery(c, PAGES.total);
      return c.html(totalPart(view, await turns.total({ ...filter, ...rangeOf(from, to, view) })));
    })
    .get("/questions", async (c) => {
      const { view } = c.var;
      const query = readQuery(c, PAGES.questions);
      const listing = await listQuestions(store, { ...query, days: daysIn(query) }, view);
      const conversation = questionsIn(listing).map((question) => question.conversation);
      const nameOf = await directory.lookUp({ server: listing.servers, conversation });
      return c.html(questionsPage(view, listing, nameOf));
    })
    .get("/moderation", async (c) => {
      const numbers = readQuery(c, PAGES.moderation);
      const counts = await moderation.counts(now());
      const blocks = await readPage(counts.blocks, numbers.blocks, RECORDS_PER_PAGE, (offset, limit) =>
        store.blocks.inForce({ offset, limit }, now()),
      );
      const acts = await readPage(counts.acts, numbers.acts, RECORDS_PER_PAGE, (offset, limit) =>
        moderation.acts(offset, limit),
      );
      const rows = [...blocks.rows, ...acts.rows];
      const nameOf = await directory.lookUp({
        member: rows.flatMap((row) => [row.member, "actorKey" in row ? row.actorKey : row.actor]),
        server: rows.map(({ server }) => server),
        conversation: acts.rows.map(({ conversation }) => conversation),
      });
      return c.html(moderationPage(c.var.view, blocks, acts, nameOf));
    })
    .get("/community", async (c) => {
      const numbers = readQuery(c, PAGES.community);
      const servers = await pageOf(await listServers(services, directory), numbers.servers, RECORDS_PER_PAGE);
      const sources = await pageOf(listSources(services), numbers.sources, RECORDS_PER_PAGE);
      const places = sources.rows.flatMap(({ server, only }) => [server, ...only]);
      const nameOf = await directory.lookUp({
        server: [...servers.rows.map(({ id }) => id), ...places],
        conversation: places,
      });
      const { hasAllowList } = services.access.standings;
      return c.html(communityPage(c.var.view, { servers, sources, hasAllowList }, nameOf));
    })
    .get("/turn", async (c) => {
      const { view } = c.var;
      const { id } = readQuery(c, PAGES.turn);
      const turn = await turns.one(id);
      const failures = models.failures().filter(({ turnId }) => turnId === id);
      return turn ? c.html(turnPage(view, turn, failures)) : c.html(problemPage(view, "notFound"), 404);
    });
}

/** From the start of the first day to the end of the last. */
function rangeOf(from: string | undefined, to: string | undefined, { timeZone }: View): Partial<Span> {
  return {
    from: from === undefined ? undefined : dayOf(from, timeZone).from,
    to: to === undefined ? undefined : dayOf(to, timeZone).to,
  };
}

function readQuery<T>(c: Context<AdminEnv>, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(c.var.view.query);
  if (!parsed.success) throw new HTTPException(400);
  return parsed.data;
}

function daysIn(query: { days: string }): number {
  const days = readDays(query.days);
  if (days === undefined) throw new HTTPException(400);
  return days;
}
