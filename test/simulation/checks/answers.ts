// Each accepted question has one answer or one notice.
import type { Outcome, Part, Violation } from "../part.js";
import { MINUTE, SECOND } from "../world/clock.js";
import { inForm, isCopy, type Message, type Post } from "../world/journal.js";
import type { World } from "../world/world.js";
import {
  areDoubled,
  cannotBeFound,
  commandsAfter,
  isInDoubt,
  isUnserved,
  mayBeBlocked,
  mayHaveForgotten,
} from "./excuses.js";

/** These say that a message was not accepted. They are tried once, and at most once a minute for a member. */
const REFUSAL = /^⏳|could not save your message|could not check that you are in|only from members/;
const STILL_TO_COME = /cannot save your message yet|Your message is saved/;
const OUT_OF_BUDGET = /💰/;
/** A turn that is cut short lists its tools' results, which may quote earlier answers. */
const FINDINGS = /^What I found so far/;

export function isNotice({ text }: Post): boolean {
  return !text.startsWith("ans") && /⚠️|💰|⏹️/.test(text) && !REFUSAL.test(text) && !STILL_TO_COME.test(text);
}

/** The ids of a question and of the later messages that joined it: its reply goes to the last of those. */
export function partsOf(outcome: Outcome, id: string): string[] {
  // An edit that adds a mention starts a second turn, whose id goes on after the message's.
  const messageOf = (turn: unknown) => String(turn).split(":")[1] ?? "";
  const successors = outcome
    .rowsOf("turns")
    .filter((row) => messageOf(row.id) === id && /joined|restarted/.test(String(row.ending)))
    .map((row) => messageOf(row.successor));
  return [id, ...successors.filter((next) => next !== id).flatMap((next) => partsOf(outcome, next))];
}

export function mayBeWithdrawn(world: World, question: Message): boolean {
  const { author, channel, at } = question;
  // Times are whole milliseconds, so a message in the same one as the command counts as before it.
  const isErasedBy = (name: string) =>
    commandsAfter(world, name, Math.floor(at)).some((one) => one.channel === channel);
  const hasDeletedPart = world.journal.deletions.some(
    (deletion) =>
      deletion.channel === channel &&
      deletion.at > at &&
      deletion.entries.some((entry) => !("author" in entry) || entry.author === author),
  );
  return hasDeletedPart || mayHaveForgotten(world, question) || isErasedBy("reset") || isErasedBy("undo");
}

/** What the bot missed on Discord it looks for only in new posts, and in channels where it has been asked before. */
function isOwed(world: World, question: Message): boolean {
  const [version] = question.versions;
  if (version.takenAt !== undefined || question.author.platform === "telegram") return true;
  const isEarlierAnswer = ({ channel, at, text }: Post) =>
    channel === question.channel && at < question.at && /^ans/.test(text);
  return (
    !cannotBeFound(world, question, version) &&
    (question.opensPost || world.journal.posts.some(isEarlierAnswer))
  );
}

/** Whether the member was told, for this question or in the minute before it, that they are refused. */
function wasRefused({ journal }: World, question: Message): boolean {
  const { takenAt = Infinity } = question.versions[0];
  return journal.attempts.some(({ text, replyToId, at }) => {
    const refused = journal.messages.find(({ id }) => id === replyToId);
    if (refused?.author !== question.author || at <= question.at - MINUTE - SECOND) return false;
    // A budget is met when a turn runs, so a later message may meet it first.
    return OUT_OF_BUDGET.test(text) || (REFUSAL.test(text) && refused.at <= takenAt);
  });
}

/** A refusal is stored before it is said, and said only once, so a kill between the two loses it. */
function mayBeRefusedUntold({ journal, settings, faults }: World, question: Message): boolean {
  const { author, at } = question;
  // What has waited for the database is judged together, once that is back.
  const [outage] = faults.during(at, at, "database");
  const judgedAt = outage?.until ?? at;
  const recent = journal.messages.filter(
    (one) => one.author === author && one.at < judgedAt && one.at > at - MINUTE && one !== question,
  );
  const isCutOff = journal.exits.some((exit) => exit > judgedAt && exit < judgedAt + SECOND);
  return isCutOff && recent.length >= Number(settings.USER_MESSAGES_PER_MINUTE);
}

export function* checkQuestion(outcome: Outcome, question: Message): Generator<Violation> {
  const { world, tablesWith } = outcome;
  const { journal } = world;
  const { id, versions } = question;
  const holding = (form: "ans" | "end") =>
    journal.posts.filter(
      // The mirror checks its own copies of an answer.
      (post) =>
        !FINDINGS.test(post.text) &&
        !isCopy(post) &&
        versions.some(({ marker }) => post.text.includes(inForm(form, marker))),
    );
  const answers = holding("ans").filter(({ isDraft }) => !isDraft);
  const notices = journal.posts.filter((post) => isNotice(post) && !isCopy(post));
  const replies = journal.posts.filter(
    (post) => answers.includes(post) || (notices.includes(post) && post.replyToId === id),
  );
  if (areDoubled(world, replies) || areDoubled(world, holding("end")))
    yield { kind: "a question was answered twice", detail: `${id} has ${replies.map((post) => post.id)}` };
  if (mayBeWithdrawn(world, question) || mayBeBlocked(world, question.author, question.at)) return;

  if (answers.length > 0) {
    if (holding("end").length === 0 && !answers.some(({ text }) => text.includes("⚠️")))
      yield { kind: "an answer lacks its end", detail: id };
    else if (holding("end").length > 0 && !versions.some(({ marker }) => tablesWith(marker).length > 0))
      yield { kind: "a turn that nobody erased is gone", detail: id };
    return;
  }
  const parts = partsOf(outcome, id);
  // A question that joined a long one may be in the part that the answer says it left out.
  const cuts = journal.posts.filter(({ text }) => text.includes("The message is too long"));
  const hasNotice = [...notices, ...cuts].some(({ replyToId = "" }) => parts.includes(replyToId));
  if (
    !hasNotice &&
    isOwed(world, question) &&
    !wasRefused(world, question) &&
    !mayBeRefusedUntold(world, question)
  ) {
    const which = versions[0].takenAt === undefined ? "a missed question" : "a question";
    yield { kind: `${which} has no answer and no notice`, detail: id };
  }
}

/** An erased or blocked turn is not recovered, so its draft is closed only if its id is known and the process lives to do it. */
function isAbandoned(world: World, draft: Post): boolean {
  const question = world.journal.messages.find(({ id }) => id === draft.replyToId);
  const isUnstored = world.faults.during(draft.at, draft.at + SECOND, "database").length > 0;
  const isCutOff = world.journal.exits.some((exit) => exit > draft.at);
  const isEnded =
    !question || mayBeWithdrawn(world, question) || mayBeBlocked(world, question.author, question.at);
  return isEnded && (draft.isUnconfirmed === true || isUnstored || isCutOff);
}

export const answers: Part = {
  *check(outcome) {
    const { world } = outcome;
    for (const message of world.journal.messages)
      if (message.isQuestion && !isUnserved(message)) yield* checkQuestion(outcome, message);
    for (const post of world.journal.posts)
      if (
        post.isDraft &&
        post.deletedAt === undefined &&
        !isInDoubt(world, post) &&
        !isAbandoned(world, post)
      )
        yield { kind: "a draft was left open", detail: post.id };
  },
};
