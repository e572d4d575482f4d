import { isBudgetFault } from "../../agent/outcome.js";
import { firstThatFit } from "../../base/flow/batch.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { glossaryFor } from "../../conversation/run/glossary.js";
import { LIMITS, pieceTokens } from "./digest.js";
import type { DigestMessage } from "./message.js";
import { joinPrompt, tokensOf, translationPrompt } from "./prompt.js";
import { concatenate, type Summary } from "./summary.js";
import type { Failure, Summarized, Writer } from "./writer.js";

export type Cause = "limit" | "budget" | "model";

/** What the model has made of a period's messages, and what it has not. */
export interface Outcome {
  /** Without the languages that could not be written. */
  summaries: Partial<Record<Locale, Summary>>;
  /** How many messages those cover. */
  covered: number;
  /** How many the provider refused to read. */
  refused: number;
  /** How many of the oldest were not reached. */
  unread?: { count: number; cause: Cause } | undefined;
  unjoined?: Cause | undefined;
  untranslated?: Cause | undefined;
}

/** The model is out of reach, and a later try may do better. */
class ModelOutage extends Error {
  override readonly name = "ModelOutage";
}

/** A smaller piece would be about as dear as the join after it. */
const LEAST_PIECE_TOKENS = 6000;
/** More would flood the chat. */
const MOST_UNJOINED = 4;
const TRIES = { asked: 3, scheduled: 8 };
const PASSING: readonly Failure[] = ["unavailable", "overloaded", "stopped"];

/** Sums up each piece, joins the results in the first language, and translates that into the others. */
export async function summarize(writer: Writer, messages: readonly DigestMessage[]): Promise<Outcome> {
  const { bot, digest } = writer;
  const [first, ...others] = digest.languages;
  const causeOf = (failure: Failure): Cause => {
    if (
      PASSING.includes(failure) &&
      digest.run.failures + 1 < TRIES[digest.run.isAsked ? "asked" : "scheduled"]
    )
      throw new ModelOutage(failure);
    return failure === "limit" ? failure : isBudgetFault(failure) ? "budget" : "model";
  };
  const countOf = (pieces: readonly Summarized[]): number =>
    pieces.reduce((sum, piece) => sum + piece.messages.length, 0);

  const failure = await addPieces(writer, messages);
  let cause = failure && causeOf(failure);
  let pieces = writer.pieces
    .filter(({ summary }) => summary.text !== "")
    .sort((a, b) => (a.messages[0]?.sentAt ?? 0) - (b.messages[0]?.sentAt ?? 0));
  const outcome: Outcome = { summaries: {}, covered: 0, refused: countOf(writer.pieces) - countOf(pieces) };

  let summary = concatenate(pieces.map((piece) => piece.summary));
  if (pieces.length > 1) {
    const joined = await writer.derive(first, joinPrompt(summary, first));
    if (typeof joined === "string") {
      outcome.unjoined = causeOf(joined);
      cause ??= outcome.unjoined;
      pieces = pieces.slice(-MOST_UNJOINED);
    }
    summary = typeof joined === "string" ? concatenate(pieces.map((piece) => piece.summary)) : joined;
  }
  outcome.covered = countOf(pieces);
  const count = messages.length - outcome.covered - outcome.refused;
  if (cause && count > 0) outcome.unread = { count, cause };
  if (pieces.length === 0) return outcome;

  outcome.summaries[first] = summary;
  if (outcome.unjoined) return { ...outcome, untranslated: outcome.unjoined };
  for (const language of others) {
    const glossary = await glossaryFor(bot.store, [digest.place], summary.text);
    const translated = await writer.derive(language, translationPrompt(summary, language, glossary));
    if (typeof translated === "string") outcome.untranslated = causeOf(translated);
    else outcome.summaries[language] = translated;
  }
  return outcome;
}

/** Newest first, so that it is the oldest messages that are left out. Says why, if any are. */
async function addPieces(writer: Writer, messages: readonly DigestMessage[]): Promise<Failure | undefined> {
  const done = new Set(writer.pieces.flatMap((piece) => piece.messages));
  let rest = messages.filter((message) => !done.has(message)).reverse();
  let tokens = pieceTokens(writer.bot.memory.capacity);
  while (rest.length > 0) {
    if (writer.pieces.length >= LIMITS.pieces) return "limit";
    const piece = firstThatFit(rest, tokens, tokensOf).reverse();
    const failure = await writer.addPiece(piece);
    if (!failure) {
      rest = rest.slice(piece.length);
      continue;
    }
    // A call reserves its worst case, so a smaller one may still fit the budget.
    const isTooLarge = isBudgetFault(failure) || failure === "too_long" || failure === "context_full";
    const size = Math.min(
      tokens,
      piece.reduce((sum, message) => sum + tokensOf(message), 0),
    );
    if (!isTooLarge || size <= LEAST_PIECE_TOKENS) return failure;
    tokens = Math.max(LEAST_PIECE_TOKENS, size / 2);
  }
  return undefined;
}
