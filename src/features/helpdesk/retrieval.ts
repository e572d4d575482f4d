import { exchangesOf, type PassageRef } from "../../agent/step.js";
import { defineTool, type Tool, type ToolOutput } from "../../agent/tool.js";
import { conversationKey } from "../../base/place.js";
import { head } from "../../base/text/clip.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import { HOUR } from "../../base/time/clock.js";
import { payerOf } from "../../budget/payer.js";
import type { Work } from "../../conversation/run/kind.js";
import type { Search } from "../../knowledge/knowledge.js";
import { describeSearch, refOf, SEARCH_TOOL } from "../../knowledge/quoting.js";
import type { ContextBlock } from "../../memory/context.js";
import { querySchema, wordingsOf } from "../../search/query.js";
import { wordsOfQuestion } from "./question.js";
import type { HelpDesks } from "./state.js";
import { describeTaught, findTaught, hasAnyGone } from "./taught.js";
import type { Taught } from "./taught-table.js";

/** The first search's passages take numbers up to this. After a crash it is made again, and may find others. */
const FIRST_SEARCH_NUMBERS = 10;
/** The first search leaves out a passage that matches less well than this share of the best. */
const WEAKEST_SHARE = 1 / 3;
const MAX_TOKENS = 12_000;
/** So short a message leans on what came before it. */
const SHORT_BYTES = 80;
const BORROWED_CHARACTERS = 300;

/** What one turn has retrieved. Each passage has a number by which the model cites it. */
export class Retrieval {
  #first: ToolOutput = { content: "" };
  #lastNumber: number;
  /** Some may have been taught since the turn began. */
  readonly #taught: Taught[] = [];

  constructor(
    private readonly work: Work,
    private readonly state: HelpDesks,
  ) {
    this.#lastNumber = Math.max(FIRST_SEARCH_NUMBERS, ...this.passages.map(({ number = 0 }) => number));
  }

  get passages(): PassageRef[] {
    return this.#searches().flatMap(({ passages = [] }) => passages);
  }

  /** The text of all that the model was shown. */
  get shown(): string {
    return lines(this.#searches().map(({ content }) => content));
  }

  /** Searches before the model is called, which saves the call in which it would ask for that. */
  readonly prefetch = async (): Promise<ContextBlock[]> => {
    const { bot, journal } = this.work;
    let count = 0;
    this.#first = await this.#search(
      await this.#wordings(),
      this.work.signal,
      () => ++count,
      // A passage that is near in meaning need have none of the words.
      bot.knowledge.meaning ? 0 : WEAKEST_SHARE,
    );
    const { content: text, passages = [] } = this.#first;
    const { place } = journal.turn.request;
    const isOutdated = async (): Promise<boolean> =>
      passages.some(({ digest }) => digest !== undefined && !bot.knowledge.holds(place, digest)) ||
      hasAnyGone(this.state, place, this.#taught);
    return [{ about: "passages found for this message", text, maxTokens: MAX_TOKENS, passages, isOutdated }];
  };

  tool(): Tool {
    const { bot, journal } = this.work;
    const { languages } = bot.knowledge.overviewIn(journal.turn.request.place);
    return defineTool({
      name: SEARCH_TOOL,
      description: `Searches the documents and staff answers by their words.${languages.length > 0 ? ` The documents are in ${languages.join(" and ")}.` : ""}`,
      input: querySchema,
      recovery: "safe",
      run: (input, { signal }) => this.#search(wordingsOf(input), signal, () => ++this.#lastNumber),
    });
  }

  #searches(): ToolOutput[] {
    const exchanges = this.work.journal.turn.steps.flatMap(exchangesOf);
    return [this.#first, ...exchanges.flatMap(({ result }) => (result?.passages ? result : []))];
  }

  async #wordings(): Promise<string[]> {
    const { bot, journal } = this.work;
    const { request, createdAt } = journal.turn;
    const asked = wordsOfQuestion(request);
    const wordings = new Set([asked, request.text]);
    if (Buffer.byteLength(request.text) < SHORT_BYTES) {
      const [last] = await bot.memory.turns(conversationKey(request.place), 1, Infinity, 1);
      const isOwn = last?.request.member.id === request.member.id && createdAt - last.createdAt < HOUR;
      const before =
        request.quotes.find(({ isByNoMember }) => !isByNoMember)?.text ??
        (isOwn ? last.request.text : undefined);
      if (before) wordings.add(lines([request.text, head(before, BORROWED_CHARACTERS)]));
    }
    return [...wordings].filter((wording) => wording.trim() !== "");
  }

  async #search(
    wordings: readonly string[],
    signal: AbortSignal,
    nextNumber: () => number,
    weakestShare = 0,
  ): Promise<ToolOutput> {
    const { bot, kind, journal } = this.work;
    const { place } = journal.turn.request;
    const [taught, found] = await Promise.all([
      findTaught(this.state, bot.platform, place, wordings),
      bot.knowledge
        .search(place, wordings, payerOf(journal.turn, kind), signal)
        .catch((err: unknown): Search => {
          signal.throwIfAborted();
          bot.log.error({ err }, "the documents could not be searched");
          return { results: [], isWhole: false };
        }),
    ]);
    this.#taught.push(...taught);
    const search = { ...found, results: found.results.filter(({ wordShare }) => wordShare >= weakestShare) };
    const ofStaff = taught.map(({ question }) => ({ number: nextNumber(), title: question }));
    const ofDocuments = search.results.map((result) => ({ ...refOf(result), number: nextNumber() }));
    const content = paragraphs(
      ...taught.map((one, at) => `[${ofStaff[at]?.number}] ${describeTaught(one)}`),
      (taught.length === 0 || search.results.length > 0) &&
        describeSearch(search, ({ link, file }, at) => `[${ofDocuments[at]?.number}] ${link ?? file}`),
    );
    return { content, passages: [...ofStaff, ...ofDocuments] };
  }
}
