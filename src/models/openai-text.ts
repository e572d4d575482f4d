const THINK_OPEN = "<think>";
const THINK_CLOSE = "</think>";

// DeepSeek's own tool-call markup, which its servers sometimes fail to parse and pass on as text.
const LEAKS = ["<｜DSML", "</｜DSML", "<｜｜DSML", "</｜｜DSML", "<|DSML", "</|DSML", "<｜tool▁"];
const LONGEST_LEAK = Math.max(...LEAKS.map((leak) => leak.length));

/**
 * Separates the answer from what else servers put in the text: reasoning in a leading <think> element,
 * and leaked markup. Tags may be split over chunks, so what could be the start of one is held back.
 */
export class TextFilter {
  answer = "";
  #state: "start" | "thinking" | "answering" | "leaked" = "start";
  #held = "";
  readonly #onText: (delta: string) => void;

  constructor(onText: (delta: string) => void) {
    this.#onText = onText;
  }

  get hasLeaked(): boolean {
    return this.#state === "leaked";
  }

  push(chunk: string): void {
    if (this.#state === "leaked") return;
    this.#held += chunk;
    if (this.#state === "start") this.#readStart();
    else if (this.#state === "thinking") this.#skipThinking();
    else this.#readAnswer();
  }

  end(): void {
    // A cut-off tag with a full-width bar is markup. A lone "<" is text.
    if (this.#state === "answering" && this.#held.includes("｜")) this.#state = "leaked";
    if (this.#state === "start" || this.#state === "answering") this.#release(this.#held.length);
  }

  #readStart(): void {
    const opening = this.#held.trimStart();
    if (opening.startsWith(THINK_OPEN)) {
      this.#state = "thinking";
      this.#skipThinking();
    } else if (!THINK_OPEN.startsWith(opening)) {
      this.#state = "answering";
      this.#held = this.#held.replace(/^\s*\n/, "");
      this.#readAnswer();
    }
  }

  #skipThinking(): void {
    const end = this.#held.indexOf(THINK_CLOSE);
    if (end < 0) {
      this.#held = this.#held.slice(-THINK_CLOSE.length);
      return;
    }
    this.#held = this.#held.slice(end + THINK_CLOSE.length);
    this.#state = "start";
    this.#readStart();
  }

  #readAnswer(): void {
    for (let at = this.#held.indexOf("<"); at >= 0; at = this.#held.indexOf("<", at + 1)) {
      const tag = this.#held.slice(at, at + LONGEST_LEAK);
      if (LEAKS.some((leak) => tag.startsWith(leak))) this.#state = "leaked";
      if (this.hasLeaked || LEAKS.some((leak) => leak.startsWith(tag))) {
        this.#release(at);
        return;
      }
    }
    this.#release(this.#held.length);
  }

  #release(length: number): void {
    const text = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    this.answer += text;
    if (text !== "") this.#onText(text);
  }
}
