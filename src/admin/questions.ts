// The part of the help desks' report that one page shows.
import type { z } from "zod";
import { Questions, type Rated } from "../features/helpdesk/questions-table.js";
import { type Group, type Report, reportOn } from "../features/helpdesk/report.js";
import type { Store } from "../store/store.js";
import type { PAGES } from "./address.js";
import { type ListPage, pageOf } from "./paging.js";
import { lastDays } from "./period.js";
import type { View } from "./view.js";

const PER_PAGE = 25;

type Wanted = Omit<z.infer<typeof PAGES.questions>, "days"> & { days: number };

export interface Listing {
  days: number;
  /** Those that can be chosen. */
  servers: string[];
  report: Report;
  /** The groups, or the questions of the one that was asked for. */
  list: { groups: ListPage<Group> } | { questions: ListPage<Rated> };
}

export async function listQuestions(
  store: Store,
  { days, server, state, group, page }: Wanted,
  { now, timeZone }: View,
): Promise<Listing> {
  const [first] = await lastDays(days, now, timeZone);
  const report = await reportOn(store, server, first?.from ?? now);
  const opened = report.groups.find(({ questions }) => questions.some(({ id }) => id === group));
  const groups = report.groups.filter((one) => state === undefined || one[state] > 0);
  const list =
    group === undefined
      ? { groups: await pageOf(groups, page, PER_PAGE) }
      : { questions: await pageOf(opened?.questions ?? [], page, PER_PAGE) };
  return { days, servers: await store.of(Questions).servers(), report, list };
}

/** Those whose words are on the page. */
export function questionsIn({ list }: Listing): Rated[] {
  return "groups" in list ? list.groups.rows.map(({ first }) => first) : list.questions.rows;
}
