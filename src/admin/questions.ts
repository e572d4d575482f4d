// The part of the help desks' report that one page shows.
import type { z } from "zod";
import { Questions, type Rated } from "../features/helpdesk/questions-table.js";
import { type Group, MAX_GROUPED, type Report, reportOn } from "../features/helpdesk/report.js";
import type { Store } from "../store/store.js";
import type { PAGES } from "./address.js";
import type { ListPage } from "./pages/parts.js";
import { lastDays } from "./period.js";
import type { View } from "./view.js";

const PER_PAGE = 25;

type Wanted = Omit<z.infer<typeof PAGES.questions>, "days"> & { days: number };

export interface Listing {
  days: number;
  /** Those that can be chosen. */
  servers: string[];
  report: Report;
  /** The report reached MAX_GROUPED, so it may have left questions out of its groups. */
  isCut: boolean;
  /** The groups, or the questions of the one that was asked for. */
  list: { groups: ListPage<Group> } | { questions: ListPage<Rated> };
}

export async function listQuestions(
  store: Store,
  { days, server, state, group, page }: Wanted,
  { now, timeZone }: View,
): Promise<Listing> {
  const [first] = await lastDays(days, now, timeZone);
  let isCut = false;
  // The operator sees every channel, so nothing is taken out.
  const report = await reportOn(store, server, first?.from ?? now, {
    topics: async (all) => all,
    async questions(all): Promise<Rated[]> {
      isCut = all.length >= MAX_GROUPED;
      return all;
    },
  });
  const opened = report.groups.find(({ questions }) => questions.some(({ id }) => id === group));
  const groups = report.groups.filter((one) => state === undefined || one[state] > 0);
  const list =
    group === undefined
      ? { groups: pageOf(groups, page) }
      : { questions: pageOf(opened?.questions ?? [], page) };
  return { days, servers: await store.of(Questions).servers(), report, isCut, list };
}

/** Those whose words are on the page. */
export function questionsIn({ list }: Listing): Rated[] {
  return "groups" in list ? list.groups.rows.map(({ first }) => first) : list.questions.rows;
}

/** The list shrinks as staff work through it, so a page past its end gives the last. */
function pageOf<Row>(all: Row[], wanted: number): ListPage<Row> {
  const last = Math.max(1, Math.ceil(all.length / PER_PAGE));
  const number = Math.min(wanted, last);
  return { rows: all.slice((number - 1) * PER_PAGE, number * PER_PAGE), number, hasMore: number < last };
}
