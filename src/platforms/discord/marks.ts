import { type Mark, marked, replaceMarked, SPOILER, STRUCK } from "../../base/text/marks.js";

// Discord's Markdown is looser than the bot's: its marks need not touch their words, nor its fences end a line.

const SKIPPED = /\\.|```[\s\S]+?```|``[^\n]{1,1000}?``|`[^`]{1,1000}`|https?:\/\/[!-~]+/;
const PAIR = new RegExp(String.raw`${SKIPPED.source}|(\|\||~~)([\s\S]+?)\1`, "g");
const BLOCK = /\\.|```(?:([\w+#-]+)\n|\n)?([\s\S]+?)\n?```(\n?)/g;

/** What a member wrote, so that it means elsewhere what Discord showed. */
export function fromDiscord(text: string): string {
  const tight = text.replace(PAIR, (found, mark: Mark | undefined, inside: string, at: number) => {
    if (!mark || !/\S/.test(inside)) return found;
    // One space is enough between a mark and its neighbour.
    const start = /(^|\s)$/.test(text.charAt(at - 1)) ? inside.replace(/^ +/, "") : inside;
    return marked(
      fromDiscord(/^\S/.test(text.charAt(at + found.length)) ? start : start.replace(/(?<! ) +$/, "")),
      mark,
    );
  });
  return tight.replace(BLOCK, (found, language = "", code: string | undefined, next: string, at: number) => {
    if (code === undefined || !found.trimEnd().includes("\n")) return found;
    const before = at === 0 || /\n[ \t>]*$/.test(tight.slice(Math.max(0, at - 20), at)) ? "" : "\n";
    const after = next || (at + found.length < tight.length ? "\n" : "");
    return `${before}\`\`\`${language}\n${code.replace(/\n[ \t]+$/, "")}\n\`\`\`${after}`;
  });
}

/** Discord ends a mark at the next like one, even in code. There, the two signs are parted invisibly. */
export function toDiscord(text: string): string {
  return ([SPOILER, STRUCK] as const).reduce((whole, mark) => {
    const pair = new RegExp(`([${mark[0]}])(?=\\1)`, "g");
    return replaceMarked(whole, mark, (inside) => mark + inside.replace(pair, "$1\u200b") + mark);
  }, text);
}
