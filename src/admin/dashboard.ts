import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { wellFormed } from "../base/text/clip.js";
import type { Services } from "../conversation/bot.js";
import type { Status } from "../conversation/supervisor.js";
import { TurnViews } from "../store/stats/turns.js";
import { problemPage } from "./pages/layout.js";
import { nowPanel } from "./pages/now.js";
import { overviewPage } from "./pages/overview.js";
import type { Html } from "./pages/parts.js";
import { turnPage } from "./pages/turn.js";
import { MAX_FILTER_LENGTH, turnListPage } from "./pages/turn-list.js";
import { readDays } from "./period.js";
import { buildReport, type Report } from "./report.js";
import type { AdminEnv, View } from "./view.js";

const TURNS_PER_PAGE = 50;
const OPEN_TURNS_SHOWN = 8;
const FAILURES_SHOWN = 5;

const text = z.string().trim().max(MAX_FILTER_LENGTH).transform(wellFormed);
const overviewQuery = z.object({ days: text.default("7") });
const turnQuery = z.object({ id: text });
const listQuery = z
  .object({
    text,
    state: text,
    kind: z.enum(["chat", "task", "translation"]),
    tool: text,
    member: text,
    conversation: text,
    server: text,
    at: z.string().regex(/^\d{1,15}$/),
    after: text,
  })
  .partial();

/** The pages. All of them only read. */
export function dashboard(
  { store, config, models, now }: Pick<Services, "store" | "config" | "models" | "now">,
  statuses: () => Status[],
): Hono<AdminEnv> {
  const turns = new TurnViews(store.database.db);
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
      const { query, view } = readQuery(c, overviewQuery);
      const days = readDays(query.days);
      if (days === undefined) throw new HTTPException(400);
      const report = await reportOn(days);
      const names = new Map<string, string | undefined>();
      for (const { id } of report.cost.members.top) names.set(id, await turns.nameOf(id));
      return c.html(overviewPage(view, report, names, await renderNow(view)));
    })
    .get("/now", async (c) => c.html(await renderNow(c.var.view)))
    .get("/turns", async (c) => {
      const { query, view } = readQuery(c, listQuery);
      const after = query.at ? { createdAt: Number(query.at), id: query.after ?? "" } : undefined;
      const found = await turns.find({ ...query, after }, TURNS_PER_PAGE + 1);
      return c.html(turnListPage(view, found.slice(0, TURNS_PER_PAGE), found.length > TURNS_PER_PAGE));
    })
    .get("/turn", async (c) => {
      const { query, view } = readQuery(c, turnQuery);
      const turn = await turns.one(query.id);
      const failures = models.failures().filter(({ turnId }) => turnId === query.id);
      return turn ? c.html(turnPage(view, turn, failures)) : c.html(problemPage(view, "notFound"), 404);
    });
}

function readQuery<T extends object>(c: Context<AdminEnv>, schema: z.ZodType<T>): { query: T; view: View } {
  // A form sends its empty fields too.
  const parsed = schema.safeParse(
    Object.fromEntries(Object.entries(c.req.query()).filter(([, value]) => value)),
  );
  if (!parsed.success) throw new HTTPException(400);
  return {
    query: parsed.data,
    view: { ...c.var.view, query: Object.fromEntries(Object.entries(parsed.data)) },
  };
}
