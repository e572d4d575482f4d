import type { Failure } from "../agent/outcome.js";
import type { Guard, Step } from "../agent/step.js";
import { closingNotice, messagesOfSteps, userText } from "../agent/step-messages.js";
import type { SizedRequest } from "../budget/meter.js";
import { type Attachment, isPage, withoutPages } from "../files/attachment.js";
import { imageAllowance } from "../models/images.js";
import { type Message, promptTokens } from "../models/messages.js";
import type { ModelRequest } from "../models/model.js";
import { CEILING, sizeOfMessages, sizeOfPreamble } from "../models/tokens.js";
import { isShown, type RecentContext } from "../turn/recent-context.js";
import type { Request } from "../turn/turn.js";
import {
  type Concession,
  conceded,
  concessionsFor,
  NO_CONCESSION,
  SUMMARY,
  suspectsIn,
} from "./concessions.js";
import { sizeOfTurns, sizeOfWindow, type Window, withoutOldest } from "./memory.js";
import { type Omission, renderRequest } from "./request-message.js";
import { shortened } from "./shorten.js";

export type Preamble = Pick<
  ModelRequest,
  "system" | "tools" | "toolChoice" | "maxOutputTokens" | "maxSearches"
>;

interface PromptParts {
  preamble: Preamble;
  window: Window;
  request: Request;
  files: readonly Attachment[];
  recentContext?: RecentContext;
  requestTokens: number;
  /** What the features tell the model for this turn. It follows the request, so that the cache holds. */
  context: readonly Message[];
  /** What one round of many adds after the request. */
  instruction?: string | undefined;
}

/** A number of tokens that holds for one model's tokenizer. */
interface Count {
  model: string;
  tokens: number;
}

/** Covers the provider's own framing, such as its instructions for using tools. */
const PROVIDER_OVERHEAD_TOKENS = 1000;
/** What each further try at a closing call keeps of the last one, and where the tries end. */
const SHORTENING = { factor: 0.6, leastTokens: 500 };

/** Builds each model request of a turn: tools, system prompt, summary, earlier turns, this turn. */
export class Prompt {
  #parts: PromptParts;
  /** The request, and what follows it for this turn only. */
  #asked: Message[] = [];
  #omissions: Omission[] = [];
  #concession = NO_CONCESSION;
  #concessionsLeft: Concession[] | undefined;
  #wasTooLong = false;
  /** Set once the budget has refused the closing call. See `shortened`. */
  #closingTokens: number | undefined;
  /** The steps of the last request built, and the first step whose own request began as that one does. */
  #built: { steps: readonly Step[]; firstAlike: number } | undefined;

  constructor(parts: PromptParts) {
    this.#parts = parts;
    this.#change({});
  }

  get window(): Window {
    return this.#parts.window;
  }

  get files(): readonly Attachment[] {
    const { files } = this.#parts;
    return this.#concession.withoutImages ? files.filter(({ kind }) => kind !== "image") : files;
  }

  get omissions(): Omission[] {
    const { withoutImages } = this.#concession;
    const admit = imageAllowance();
    // Rejected pages are named with their file.
    const lost = this.#parts.files
      .toReversed()
      .filter(
        (file) => file.kind === "image" && (withoutImages ? !isPage(file) : !admit(file.base64.length)),
      );
    const problem = withoutImages ? "rejected" : "no_room";
    return [
      ...this.#omissions,
      ...lost.reverse().map(({ name }): Omission => ({ kind: "file", name, problem })),
    ];
  }

  /** For a model that does not see: its images are named too, and pages with their file. */
  get omissionsIfBlind(): Omission[] {
    if (this.#concession.withoutImages) return this.omissions;
    const { request, requestTokens } = this.#parts;
    const files = withoutPages(this.files);
    const images = files.filter(({ kind }) => kind === "image");
    return [
      ...renderRequest(request, files, requestTokens).omissions,
      ...images.map(({ name }): Omission => ({ kind: "file", name, problem: "unseen" })),
    ];
  }

  /** The turns that are left out after a rejection. Undefined while the history goes unchanged. */
  get setAside(): number[] | undefined {
    const { setAside, isPlain } = this.#concession;
    return setAside.length > 0 || isPlain ? setAside : undefined;
  }

  /** Whether this prompt leaves out a turn that the previous answer's prompt still had. */
  get hasSetMoreAside(): boolean {
    const suspects = suspectsIn(this.window);
    return this.#concession.setAside.some((position) => !suspects.includes(position));
  }

  get hasLostContext(): boolean {
    return this.#concession.withoutContext;
  }

  /** The summary was refused on two turns in a row. Unlike a turn, it never leaves the window by itself. */
  get isSummaryToBlame(): boolean {
    const { setAside } = this.#concession;
    return setAside.length === 1 && setAside[0] === SUMMARY && !this.hasSetMoreAside;
  }

  get isMostlyHistory(): boolean {
    return sizeOfWindow(this.window) > sizeOfMessages(this.#asked);
  }

  build(taken: readonly Step[], guard: Guard | undefined): SizedRequest {
    const whole = { ...this.#parts, window: conceded(this.window, this.#concession), steps: taken };
    const { preamble, window, steps } =
      guard && this.#closingTokens ? shortened(whole, this.#closingTokens) : whole;
    const closing = guard ? [closingNotice(guard)] : [];
    const current = [...this.#asked, ...messagesOfSteps(steps), ...closing];
    const history = [window.summary, ...window.turns.map(({ messages }) => messages)];
    const rest = ceilingOf(preamble, current) + unseenIn(steps);
    const ceilingTokens = sizeOfMessages(history.flat(), CEILING) + rest;
    const earlier = countOf(window);
    const counts = [
      ...(earlier ? [{ model: earlier.model, tokens: earlier.tokens + rest }] : []),
      ...countsOfSteps(steps.slice(this.#firstAlike(taken)), closing),
    ];
    const model = counts.at(-1)?.model;
    const byModel = counts.filter((count) => count.model === model).map(({ tokens }) => tokens);
    return {
      request: {
        ...preamble,
        toolChoice: guard ? "none" : preamble.toolChoice,
        history: history.filter((messages) => messages.length > 0),
        current,
      },
      estimatedTokens:
        sizeOfPreamble(preamble.system, preamble.tools) + sizeOfWindow(window) + sizeOfMessages(current),
      historyTokens: sizeOfTurns(window.turns),
      ceilingTokens,
      counted:
        model === undefined ? undefined : { model, ceilingTokens: Math.min(ceilingTokens, ...byModel) },
    };
  }

  /** Gives something up after the provider refused the prompt. False if nothing is left that could help. */
  retreat(failure: Failure): boolean {
    const { window, files, recentContext = [], context, requestTokens } = this.#parts;
    if (failure === "too_long" && !this.#wasTooLong) {
      this.#wasTooLong = true;
      const asked = sizeOfMessages(this.#asked);
      const requestIsToBlame = asked > sizeOfWindow(window) && asked > PROVIDER_OVERHEAD_TOKENS;
      return this.#change({
        window: withoutOldest(window, olderHalf(window)),
        requestTokens: requestIsToBlame ? asked / 2 : requestTokens,
      });
    }
    if (failure !== "rejected" && failure !== "filtered") return false;

    const hasImages = files.some(({ kind }) => kind === "image");
    this.#concessionsLeft ??= concessionsFor(
      window,
      { hasImages, hasContext: context.length > 0 || isShown(recentContext) },
      failure === "filtered",
    );
    const next = this.#concessionsLeft.shift();
    // If nothing helped, nothing was to blame.
    this.#concession = next ?? NO_CONCESSION;
    this.#change({});
    return next !== undefined;
  }

  /** Makes the prompt cheaper: first no searches, then less history. False if it is as cheap as it gets. */
  economize(): boolean {
    const { preamble, window } = this.#parts;
    if (preamble.maxSearches > 0) return this.#change({ preamble: { ...preamble, maxSearches: 0 } });
    return window.turns.length > 0 && this.#change({ window: withoutOldest(window, olderHalf(window)) });
  }

  /** Makes the closing call cheaper, and no other: memory keeps what it leaves out. False if it is as short as it gets. */
  shorten(estimatedTokens: number): boolean {
    const last = this.#closingTokens;
    // The first try only limits the answer.
    this.#closingTokens = last ? Math.min(last, estimatedTokens) * SHORTENING.factor : Infinity;
    return this.#closingTokens >= SHORTENING.leastTokens;
  }

  /** What a provider counted before a restart, or before anything changed, says nothing of this request. */
  #firstAlike(steps: readonly Step[]): number {
    const last = this.#built;
    const firstAlike = last?.steps.every((step, at) => step === steps[at]) ? last.firstAlike : steps.length;
    this.#built = { steps: [...steps], firstAlike };
    return firstAlike;
  }

  #change(changes: Partial<PromptParts>): true {
    this.#built = undefined;
    this.#parts = { ...this.#parts, ...changes };
    const { request, requestTokens, instruction } = this.#parts;
    const recentContext = this.hasLostContext ? [] : this.#parts.recentContext;
    const { message, omissions } = renderRequest(request, this.files, requestTokens, recentContext);
    const context = this.hasLostContext ? [] : this.#parts.context;
    this.#asked = [message, ...context, ...(instruction ? [userText(instruction)] : [])];
    this.#omissions = omissions;
    return true;
  }
}

/** A request that stands alone, with no tools and no history. */
export function singleRequest(system: string, text: string, maxOutputTokens: number): SizedRequest {
  const preamble: Preamble = { system, tools: [], toolChoice: "auto", maxOutputTokens, maxSearches: 0 };
  const current = [userText(text)];
  return {
    request: { ...preamble, history: [], current, calledAt: [] },
    estimatedTokens: sizeOfPreamble(system, []) + sizeOfMessages(current),
    ceilingTokens: ceilingOf(preamble, current),
  };
}

function ceilingOf({ system, tools }: Preamble, messages: readonly Message[]): number {
  return (
    PROVIDER_OVERHEAD_TOKENS + sizeOfPreamble(system, tools, CEILING) + sizeOfMessages(messages, CEILING)
  );
}

/** Reasoning and search results go back unseen, so only what the provider counted can bound them. */
function unseenIn(steps: readonly Step[]): number {
  return steps.reduce((sum, { usage }) => sum + usage.output + (usage.searches && promptTokens(usage)), 0);
}

/** Ceilings for the next request: what was counted for each step, with all that has come since bounded by its bytes. */
function countsOfSteps(steps: readonly Step[], closing: readonly Message[]): Count[] {
  let since = PROVIDER_OVERHEAD_TOKENS + sizeOfMessages(closing, CEILING);
  const counts: Count[] = [];
  for (const step of steps.toReversed()) {
    since += sizeOfMessages(messagesOfSteps([step]), CEILING) + unseenIn([step]);
    if (!step.usage.isEstimated)
      counts.unshift({ model: step.model, tokens: promptTokens(step.usage) + since });
  }
  return counts;
}

/**
 * A ceiling for the window from the latest chat turn's count, with the rest bounded by its bytes. There is
 * none if that turn's prompt left out anything that this one holds.
 */
function countOf({ summary, turns }: Window): Count | undefined {
  const latest = turns.findLastIndex(({ turn }) => turn.steps.length > 0);
  const step = turns[latest]?.turn.steps[0];
  if (!step || step.setAside) return undefined;
  if (sizeOfTurns(turns.slice(0, latest)) > (step.historyTokens ?? step.estimatedTokens)) return undefined;
  const uncounted = [...summary, ...turns.slice(latest).flatMap(({ messages }) => messages)];
  return { model: step.model, tokens: promptTokens(step.usage) + sizeOfMessages(uncounted, CEILING) };
}

/** How many of the oldest turns hold at least half of the window. */
function olderHalf(window: Window): number {
  let rest = sizeOfWindow(window) / 2;
  const count = window.turns.findIndex(({ tokens }) => {
    rest -= tokens;
    return rest <= 0;
  });
  return count === -1 ? window.turns.length : count + 1;
}
