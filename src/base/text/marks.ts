// Messages travel as Markdown with two more marks, ~~struck~~ and ||spoiler||. Adapters translate to and from it.
import { findMarked, findOpenSpoiler, type Mark, type Marked, SPOILER } from "./find-marks.js";

const CODE_OR_SIGN = /\\.|``.{1,1000}?``|`[^`]+`|(`|\|\||~~)/g;

/** The stretches of one kind, in order. */
export function stretchesOf(text: string, mark: Mark): Marked[] {
  return findMarked(text).filter((one) => one.mark === mark);
}

/** Replaces each stretch of one kind, given what lies between its marks. */
export function replaceMarked(
  text: string,
  mark: Mark,
  replace: (inside: string, start: number) => string,
): string {
  let replaced = "";
  let copied = 0;
  for (const { start, end } of stretchesOf(text, mark)) {
    replaced += text.slice(copied, start) + replace(text.slice(start + 2, end - 2), start);
    copied = end;
  }
  return replaced + text.slice(copied);
}

/** Marks each line of Markdown by itself, as chat apps agree only on that. Code blocks become inline code. */
export function marked(text: string, mark: Mark): string {
  return text
    .replace(/```(?:[\w+#-]*\n)?([\s\S]*?)```/g, (_, code: string) =>
      code.replace(/\n$/, "").replace(/\S(?:.*\S)?/g, inlineCode),
    )
    .replace(/\S(?:.*\S)?/g, (written) => {
      // A like mark inside would end this one, and a lone backtick could take its end for code.
      const line = written.replace(CODE_OR_SIGN, (found, sign?: string) =>
        sign === "`" || sign === mark ? escaped(sign) : found,
      );
      // A backslash or a like sign at either end would join the mark.
      const last = /(?<!\\)(\\*)([|~]?)$/.exec(line);
      const [whole = "", backslashes = "", sign = ""] = last ?? [];
      const isEscaped = backslashes.length % 2 === 1;
      const needsEscape = sign === "" ? isEscaped : sign === mark[0] && !isEscaped;
      const ending = needsEscape ? `${backslashes}\\${sign}` : whole;
      const words = line.slice(0, line.length - whole.length) + ending;
      return `${mark}${words.startsWith(mark.charAt(0)) ? "\\" : ""}${words}${mark}`;
    });
}

/** All of a text as a spoiler, whatever spoilers it had. */
export function hidden(text: string): string {
  return marked(
    replaceMarked(text, SPOILER, (inside) => inside),
    SPOILER,
  );
}

export function escaped(signs: string): string {
  return signs.replace(/./g, "\\$&");
}

/** Two backticks would end it, so they are parted invisibly. */
export function inlineCode(code: string): string {
  return code.includes("`") ? `\`\` ${code.replace(/`(?=`)/g, "`\u200b")} \`\`` : `\`${code}\``;
}

export function hasSpoiler(text: string): boolean {
  return stretchesOf(text, SPOILER).length > 0;
}

/** Stands for a spoiler where there is no room to say so. It is no longer than the shortest one. */
const BLANKED = "▒▒▒";

/** For where nothing can be hidden. Spoilers with only space between them get one stand-in. */
export function withoutSpoilers(text: string, standIn: string = BLANKED): string {
  const gap = "\0";
  const gapped = replaceMarked(text, SPOILER, () => gap);
  return gapped === text ? text : gapped.replace(/\0(?:\s*\0)*/g, () => standIn);
}

/** For the start of a text, which may end in the middle of a spoiler. */
export function withoutOpenSpoiler(start: string): string {
  return start.slice(0, findOpenSpoiler(start));
}

/** For a text that was cut off for good. */
export function withSpoilerClosed(text: string): string {
  const start = findOpenSpoiler(text);
  return start === undefined ? text : text.slice(0, start) + marked(text.slice(start + 2), SPOILER);
}

/** Whether a translation has fewer of these marks than its original. */
export function hasLost(mark: Mark, original: string, translation: string): boolean {
  return stretchesOf(translation, mark).length < stretchesOf(original, mark).length;
}

/** Discord's way to hide a picture until it is clicked. The name travels with the file, and the model reads it. */
const HIDDEN_FILE = "SPOILER_";

export function isSpoilerFile({ name }: { name: string }): boolean {
  return name.startsWith(HIDDEN_FILE);
}

export function fileNameOf(name: string, isSpoiler: boolean | undefined): string {
  return isSpoiler && !isSpoilerFile({ name }) ? HIDDEN_FILE + name : name;
}
