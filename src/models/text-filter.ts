import { LONGEST_TAG, type Separated, separate } from "./markup.js";
import type { StreamListener } from "./model.js";

/** Passes on the answer in a stream of text, and keeps back the thinking and tool markup in it. */
export class TextFilter {
  readonly #listener: Pick<StreamListener, "onText" | "onRetract">;
  #awaitsEndOfThought: boolean;
  #text = "";
  #shown = "";
  #isWithholding = true;
  #sinceTag = Infinity;

  constructor(listener: Pick<StreamListener, "onText" | "onRetract">, startsThinking = false) {
    this.#listener = listener;
    this.#awaitsEndOfThought = startsThinking;
  }

  /** The server sends reasoning in a field of its own, so the text does not start with any. */
  expectAnswer(): void {
    this.#awaitsEndOfThought = false;
  }

  push(chunk: string): void {
    const isBeginning = this.#shown === "" && this.#text.length < LONGEST_TAG;
    const isNearTag = this.#sinceTag < LONGEST_TAG || chunk.includes("<");
    this.#text += chunk;
    this.#sinceTag = chunk.includes("<") ? 0 : this.#sinceTag + chunk.length;
    // Reading the whole text again for every chunk would take quadratic time, and only a tag can change much.
    if (isBeginning || isNearTag) this.#read();
    else if (!this.#isWithholding) this.#add(chunk);
  }

  /** `isWhole` is false if the text was cut off, perhaps in mid-thought. */
  end(isWhole: boolean): Separated {
    const separated = separate(this.#text, isWhole ? "whole" : "cut");
    const isAllThought = this.#awaitsEndOfThought && !isWhole && separated.thinking === "";
    const answer = isAllThought ? "" : separated.answer;
    this.#show(answer);
    return { ...separated, answer };
  }

  #read(): void {
    const { answer, thinking } = separate(this.#text, "growing");
    this.#show(this.#awaitsEndOfThought && thinking === "" ? "" : answer);
    this.#isWithholding = this.#shown === "" || !this.#text.endsWith(this.#shown.slice(-LONGEST_TAG));
  }

  #show(answer: string): void {
    if (!answer.startsWith(this.#shown)) {
      this.#shown = "";
      this.#listener.onRetract?.();
    }
    this.#add(answer.slice(this.#shown.length));
  }

  #add(text: string): void {
    this.#shown += text;
    if (text !== "") this.#listener.onText(text);
  }
}
