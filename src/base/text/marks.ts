// Messages travel as Markdown with two more marks, ~~struck~~ and ||spoiler||. Adapters translate to and from it.
// A mark touches the words inside it, so `a || b || c` is not a spoiler.

export const SPOILER = "||";
export const STRUCK = "~~";
export type Mark = typeof SPOILER | typeof STRUCK;

/** A marked stretch of text. The offsets include both marks. */
export interface Marked {
  mark: Mark;
  start: number;
  end: number;
}

/** Marks inside it are text. */
export const CODE: RegExp =
  /```[\s\S]*?(?:```|(?![\s\S]))|^ {0,3}~~~+[\w ]*\n[\s\S]*?^ {0,3}~~~+|``[^\n]{1,1000}?``|`[^`\n]+`/m;
const TOKEN = new RegExp(String.raw`\\.|${CODE.source}|https?://|\|\||~~|\n[ \t]*(?=\n)`, "gm");
const CODE_OR_SIGN = /\\.|``.{1,1000}?``|`[^`]+`|(`|\|\||~~)/g;
const REST_OF_ADDRESS = /[!-~]*/y;

/** Pairs the marks up, in the order of their ends. `unclosed` is where a spoiler opens that has no end yet. */
function scan(text: string): { found: Marked[]; unclosed: number | undefined } {
  const found: Marked[] = [];
  const open = new Map<Mark, number>();
  let addressEnd = 0;
  const hasMarks = text.includes(SPOILER) || text.includes(STRUCK);
  for (const { 0: token, index } of hasMarks ? text.matchAll(TOKEN) : []) {
    if (token === SPOILER || token === STRUCK) {
      const start = open.get(token);
      if (start === undefined) {
        if (index >= addressEnd && !/\s/.test(text.charAt(index + 2))) open.set(token, index);
      } else if (index > start + 2 && /\S/.test(text.charAt(index - 1))) {
        found.push({ mark: token, start, end: index + 2 });
        open.delete(token);
        // Marks nest, and do not overlap. A spoiler is never given up for that.
        if (token === SPOILER && (open.get(STRUCK) ?? 0) > start) open.delete(STRUCK);
        if (token === STRUCK && (open.get(SPOILER) ?? 0) > start) found.pop();
        addressEnd = 0;
      }
    } else if (token.startsWith("http") && index >= addressEnd) {
      REST_OF_ADDRESS.lastIndex = index;
      addressEnd = index + (REST_OF_ADDRESS.exec(text)?.[0].length ?? 0);
    } else if (token.startsWith("\n")) {
      // Only a spoiler goes on past a paragraph's end, and not one that looks like an operator.
      open.delete(STRUCK);
      if (/[\w)\]'"]/.test(text.charAt((open.get(SPOILER) ?? 0) - 1))) open.delete(SPOILER);
    }
  }
  return { found, unclosed: open.get(SPOILER) };
}

/** Inner ones come before those around them. */
export function findMarked(text: string): Marked[] {
  return scan(text).found;
}

/** Replaces each stretch of one kind, given what lies between its marks. */
export function replaceMarked(text: string, mark: Mark, replace: (inside: string) => string): string {
  let replaced = "";
  let copied = 0;
  for (const { start, end } of findMarked(text).filter((one) => one.mark === mark)) {
    replaced += text.slice(copied, start) + replace(text.slice(start + 2, end - 2));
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
  return findMarked(text).some(({ mark }) => mark === SPOILER);
}

/** Stands for a spoiler where there is no room to say so. It is no longer than the shortest one. */
export const BLANKED = "▒▒▒";

/** For where nothing can be hidden. Spoilers with only space between them get one stand-in. */
export function withoutSpoilers(text: string, standIn: string = BLANKED): string {
  const gap = "\0";
  const gapped = replaceMarked(text, SPOILER, () => gap);
  return gapped === text ? text : gapped.replace(/\0(?:\s*\0)*/g, () => standIn);
}

/** For the start of a text, which may end in the middle of a spoiler. */
export function withoutOpenSpoiler(start: string): string {
  return start.slice(0, scan(start).unclosed);
}

/** Whether a translation has fewer of these marks than its original. */
export function hasLost(mark: Mark, original: string, translation: string): boolean {
  const count = (text: string): number => findMarked(text).filter((one) => one.mark === mark).length;
  return count(translation) < count(original);
}

/** Discord's way to hide a picture until it is clicked. The name travels with the file, and the model reads it. */
const HIDDEN_FILE = "SPOILER_";

export function isSpoilerFile({ name }: { name: string }): boolean {
  return name.startsWith(HIDDEN_FILE);
}

export function fileNameOf(name: string, isSpoiler: boolean | undefined): string {
  return isSpoiler && !isSpoilerFile({ name }) ? HIDDEN_FILE + name : name;
}
