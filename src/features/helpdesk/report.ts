// How a help desk is doing, for `/questions` and the dashboard.
import { head } from "../../base/text/clip.js";
import { giveWay } from "../../store/give-way.js";
import type { Store } from "../../store/store.js";
import { Questions, type Rated, type Topic } from "./questions-table.js";

/** How many of the latest questions that need care are grouped. */
export const MAX_GROUPED = 2000;
const GROUPED_AT_ONCE = 10;
const COMPARED_CHARACTERS = 300;
/** Two questions are alike if they share this much of their telling words. */
const LIKENESS = 0.5;

/** Questions that ask the same. */
export interface Group {
  /** The one that stands for all: an open one if there is any, and the latest. */
  first: Rated;
  questions: Rated[];
  /** A post with its follow-ups counts once, in these and in the figures. */
  count: number;
  open: number;
  unanswered: number;
  badlyRated: number;
}

export interface Report {
  total: number;
  /** Answered from a source, not rated down, and with no person called or replying. */
  settled: number;
  open: number;
  unanswered: number;
  badlyRated: number;
  /** The commonest first. */
  groups: Group[];
  /** It reached MAX_GROUPED, so questions may be missing from the groups. */
  isCut: boolean;
}

/** Keeps what the reader may see. */
export interface Filter {
  topics(all: Topic[]): Promise<Topic[]>;
  questions(all: Rated[]): Promise<Rated[]>;
}

/** Of the questions since a time, and any older that are still open. Without a server, of all servers. */
export async function reportOn(
  store: Store,
  server: string | undefined,
  since: number,
  filter?: Filter,
): Promise<Report> {
  const table = store.of(Questions);
  await giveWay();
  const all = await table.topics(server, since);
  await giveWay();
  const latest = await table.needingCare(server, since, MAX_GROUPED);
  await giveWay();
  const topics = (await filter?.topics(all)) ?? all;
  const answered = new Set(topics.filter(({ isAnswered }) => isAnswered).map(({ topic }) => topic));
  // A follow-up without a source, such as a thank-you, does not undo its post's answer.
  const needsCare = (one: Rated): boolean =>
    one.status === "open" || one.down > one.up || !answered.has(one.topic);
  const listed = ((await filter?.questions(latest)) ?? latest).filter(needsCare);
  const count = (holds: (topic: Topic) => boolean): number => topics.filter(holds).length;
  return {
    total: topics.length,
    settled: count(({ isAnswered, isBadlyRated, hadPerson }) => isAnswered && !isBadlyRated && !hadPerson),
    open: count(({ isOpen }) => isOpen),
    unanswered: count(({ isAnswered, hadPerson }) => !isAnswered && !hadPerson),
    badlyRated: count(({ isBadlyRated }) => isBadlyRated),
    groups: (await groupAlike(listed)).map(summarize).sort((a, b) => b.count - a.count),
    isCut: latest.length >= MAX_GROUPED,
  };
}

function summarize(questions: Rated[]): Group {
  const topics = (holds: (one: Rated) => boolean): number =>
    new Set(questions.filter(holds).map(({ topic }) => topic)).size;
  return {
    first: questions[0] as Rated,
    questions,
    count: topics(() => true),
    open: topics(({ status }) => status === "open"),
    unanswered: topics(({ status, outcome }) => status === null && outcome !== "answered"),
    badlyRated: topics(({ up, down }) => down > up),
  };
}

/**
 * Each question joins the first of its server's that is most like it. One that staff were called for is also
 * compared as they saw it, which joins the two languages.
 */
async function groupAlike(questions: readonly Rated[]): Promise<Rated[][]> {
  const { queryTerms, requiredTerms } = await import("../../search/terms.js");
  const groups: Rated[][] = [];
  const ofTopic = new Map<string, Rated[]>();
  const leaders: { group: Rated[]; size: number }[] = [];
  const leadersWith = new Map<string, number[]>();
  for (const [index, question] of questions.entries()) {
    if (index % GROUPED_AT_ONCE === 0) await giveWay();
    const wordings = [...new Set([question.text, question.summary ?? question.text])].map((text) =>
      [...requiredTerms(queryTerms(head(text, COMPARED_CHARACTERS)))].map(
        (term) => `${question.server} ${term}`,
      ),
    );
    let best = {
      group: ofTopic.get(question.topic),
      likeness: ofTopic.has(question.topic) ? Infinity : LIKENESS,
    };
    for (const terms of wordings) {
      const shared = new Uint16Array(leaders.length);
      for (const term of terms)
        for (const at of leadersWith.get(term) ?? []) shared[at] = (shared[at] ?? 0) + 1;
      for (const [at, { group, size }] of leaders.entries()) {
        const likeness = (2 * (shared[at] ?? 0)) / (size + terms.length);
        if (likeness > best.likeness) best = { group, likeness };
      }
    }
    const group = best.group ?? [];
    group.push(question);
    ofTopic.set(question.topic, group);
    if (best.group) continue;
    groups.push(group);
    for (const terms of wordings) {
      const at = leaders.push({ group, size: terms.length }) - 1;
      for (const term of terms) if (!leadersWith.get(term)?.push(at)) leadersWith.set(term, [at]);
    }
  }
  return groups;
}
