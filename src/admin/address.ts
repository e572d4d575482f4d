// The pages, their parameters, and links between them.
import { z } from "zod";
import { wellFormed } from "../base/text/clip.js";

export const MAX_FILTER_LENGTH = 200;

// PostgreSQL refuses NUL.
const text = z.string().trim().max(MAX_FILTER_LENGTH).transform(wellFormed);

const pageNumber = z.coerce.number().int().min(1).max(1_000_000).default(1);

const turnFilters = z.object({
  text,
  state: text,
  kind: text,
  tool: text,
  member: text,
  conversation: text,
  server: text,
  from: z.iso.date(),
  to: z.iso.date(),
});

/** Why a help desk's question is listed. */
export const QUESTION_STATES = ["open", "unanswered", "badlyRated"] as const;

/** Each page's parameters, by its relative address. No other is ever written into a link. */
export const PAGES = {
  "./": z.object({ days: text.default("7") }),
  turn: z.object({ id: text }),
  moderation: z.object({ blocks: pageNumber, acts: pageNumber }),
  community: z.object({ servers: pageNumber, sources: pageNumber }),
  questions: z.object({
    days: text.default("30"),
    server: text.optional(),
    state: z.enum(QUESTION_STATES).optional(),
    // Any question of the group that is shown in full.
    group: text.optional(),
    page: pageNumber,
  }),
  turns: turnFilters
    .extend({
      // The time and id of the turn that a page of the list comes after or before.
      at: z.string().regex(/^\d{1,15}$/),
      after: text,
      before: text,
    })
    .partial(),
  total: turnFilters.partial(),
};

export type Page = keyof typeof PAGES;
export type Query = Record<string, string>;

export interface Address {
  page: Page;
  query: Query;
}

/** Relative, so that a reverse proxy can serve the dashboard under any path. */
export function link(page: Page, query: Query): string {
  const search = String(new URLSearchParams(query));
  return search ? `${page}?${search}` : page;
}

/** What a relative address holds of a page and its parameters. Any other leads to the overview. */
export function readAddress(address: string): Address {
  const [path = "", ...search] = address.split("?");
  const page = Object.hasOwn(PAGES, path) ? (path as Page) : "./";
  const given = [...new URLSearchParams(search.join("?"))];
  // A form sends its empty fields too.
  const own = given.filter(([name, value]) => value && Object.hasOwn(PAGES[page].shape, name));
  return { page, query: Object.fromEntries(own) };
}

/** The filters that the list of turns is being seen with. */
export function filtersOf({ page, query }: Address): Query {
  if (page !== "turns" && page !== "total") return {};
  return Object.fromEntries(Object.entries(query).filter(([name]) => name in turnFilters.shape));
}

/** The list of turns, narrowed by `more` on top of those filters. */
export function turnsLink(address: Address, more: Query = {}): string {
  return link("turns", { ...filtersOf(address), ...more });
}
