// Stores a lesson, and gives the receipt of exactly what was kept.
import { serverKey } from "../../../base/place.js";
import { code, lines, paragraphs, preview, quoted } from "../../../base/text/markdown.js";
import { shortId } from "../../../base/text/short-id.js";
import { reachOf } from "../../../conversation/access/reach.js";
import type { Bot } from "../../../conversation/bot.js";
import { recordAct } from "../../../conversation/commands/acts.js";
import type { Answer, Call } from "../../../conversation/commands/command.js";
import { termSpelling } from "../../../conversation/run/glossary.js";
import { Questions } from "../questions-table.js";
import type { HelpDesks, SideTurns } from "../state.js";
import { findTaught } from "../taught.js";
import { type Taught, TaughtTable } from "../taught-table.js";
import { FIRST_RETRY_MS, reword } from "../wordings.js";
import type { Lesson } from "./lesson.js";
import { STAFF } from "./staff-texts.js";

const MAX_TAUGHT_PER_SERVER = 1000;

/** It is stored before the model is asked for its wordings, so it holds whatever becomes of that. */
export async function keepLesson(
  call: Call,
  bot: Bot,
  state: HelpDesks,
  sides: SideTurns,
  lesson: Lesson,
): Promise<Answer> {
  const { place, member, locale } = call;
  const texts = STAFF[locale].teach;
  const stored = await store(call, bot, lesson);
  if (!stored) return { text: texts.tooMany(MAX_TAUGHT_PER_SERVER) };
  state.taughtChanged(stored.taught.server);
  const { isCorrection, needsWordings } = stored;
  const taught = needsWordings
    ? await reword(bot, state, sides, stored.taught, { place, member }, lesson.asked)
    : stored.taught;
  if (!taught) return { text: texts.removed(code(stored.taught.id, 20)) };
  if (isCorrection) await bot.store.database.scrub();
  return receiptOf(call, bot, state, taught, isCorrection);
}

export async function receiptOf(
  { place, locale }: Call,
  bot: Bot,
  state: HelpDesks,
  taught: Taught,
  isKnown: boolean,
): Promise<Answer> {
  const texts = STAFF[locale].teach;
  const { id, question, answer, wordings, channel, retry } = taught;
  const alike = (await findTaught(state, bot.platform, place, [question || answer])).filter(
    (other) => other.id !== id,
  );
  const open = { label: texts.everywhere, command: "teach", options: { id, everywhere: "on" } };
  const remove = { label: texts.removeButton, command: "teach", options: { remove: id } };
  return {
    text: paragraphs(
      lines([
        (isKnown ? texts.corrected : texts.kept)(code(id, 20)),
        channel === null ? texts.inServer : texts.keptHere,
      ]),
      lines([texts.question, quoted(question || texts.noQuestion)]),
      lines([texts.answer, quoted(answer)]),
      wordings.length > 0 &&
        lines([texts.wordings, ...wordings.map((wording) => `- ${preview(wording, 700)}`)]),
      retry && texts.wordingsLater,
      alike.length > 0 &&
        lines([
          texts.alike,
          ...alike.map((other) => `- ${code(other.id, 20)} ${preview(other.question || other.answer, 100)}`),
        ]),
    ),
    buttons: channel === null ? [remove] : [open, remove],
  };
}

/** Undefined if the server has no room for it. */
async function store(
  call: Call,
  bot: Bot,
  { question, answer, corrects, settles }: Lesson,
): Promise<{ taught: Taught; isCorrection: boolean; needsWordings: boolean } | undefined> {
  const { place, member, options } = call;
  const server = serverKey(place) ?? "";
  const here = await reachOf(bot.platform, place);
  const spell = await termSpelling();
  const bare = (text: string): string => spell(text).replace(/[\s?.!。]+$/, "");
  return bot.store.transaction(async (tables) => {
    const all = await tables.of(TaughtTable).of(server);
    const reach = options.everywhere ? null : here;
    const isSame = (one: Taught): boolean =>
      one.channel === reach && (question ? bare(one.question) === bare(question) : one.answer === answer);
    const earlier = all.find((one) => (corrects ? one.id === corrects.id : isSame(one)));
    if (!earlier && all.length >= MAX_TAUGHT_PER_SERVER) return undefined;
    const needsWordings =
      !earlier?.wordings.length || (question !== "" && bare(earlier.question) !== bare(question));
    const taught: Taught = {
      server,
      id: earlier?.id ?? shortId(`${server} ${call.id}`, 6),
      // A correction by id keeps its answer's reach, wherever it is typed.
      channel: corrects && earlier && !options.everywhere ? earlier.channel : reach,
      updated_at: bot.now(),
      question: question || (earlier?.question ?? ""),
      answer,
      wordings: needsWordings ? [] : (earlier?.wordings ?? []),
      retry: needsWordings ? { place, member, dueAt: bot.now() + FIRST_RETRY_MS, tries: 0 } : undefined,
    };
    await tables.of(TaughtTable).put(taught, place);
    if (settles) await tables.of(Questions).update([settles], { status: "replied" });
    await recordAct(tables, call, { kind: "teach", at: bot.now() });
    return { taught, isCorrection: earlier !== undefined, needsWordings };
  });
}
