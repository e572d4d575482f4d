// Discord's Markdown is looser than the bot's: any two like marks make a pair, and a fence need not end a line.
import { ADDRESS, isOperator, type Mark, SPOILER, STRUCK } from "../../base/text/find-marks.js";
import { escaped, marked, replaceMarked } from "../../base/text/marks.js";

const SKIPPED = /\\.|```[\s\S]+?```|``[^\n]{1,1000}?``|`[^`]{1,1000}`/;
const PAIR = new RegExp(String.raw`${SKIPPED.source}|${ADDRESS.source}|(\|\||~~)([\s\S]+?)\1|(\`\`\`)`, "g");
const BLOCK = /\\.|```(?:([\w+#-]+)\n|\n)?([\s\S]+?)\n?```(\n?)/g;
const BARE_ADDRESS_BEFORE = /(?<![(<|~`])https?:\/\/[^\s|]*$/;

/** What a member wrote, so that it means elsewhere what Discord showed. */
export function fromDiscord(text: string): string {
  const tight = text.replace(PAIR, (found, mark: Mark | undefined, inside: string, openFence, at: number) => {
    if (openFence) return /\|\||~~/.test(text) ? escaped(found) : found;
    if (!mark || !/\S/.test(inside)) return found;
    const [before, after] = [text.charAt(at - 1), text.charAt(at + found.length)];
    // One space is enough between a mark and its neighbour.
    const start = /\S/.test(before) ? inside : inside.replace(/^ +/, "");
    const words = fromDiscord(/\S/.test(after) ? start : start.replace(/(?<! ) +$/, ""));
    if (mark === STRUCK || !isOperator(text, at)) return marked(words, mark);
    // Probably code that Discord has hidden by accident. It stays hidden, and only its spaces change.
    return `${before === " " ? "" : " "}${mark}${words}${mark}`;
  });
  return tight.replace(BLOCK, (found, language = "", code: string | undefined, next: string, at: number) => {
    if (code === undefined || !found.trimEnd().includes("\n")) return found;
    const before = at === 0 || /\n[ \t>]*$/.test(tight.slice(Math.max(0, at - 20), at)) ? "" : "\n";
    const after = next || (at + found.length < tight.length ? "\n" : "");
    return `${before}\`\`\`${language}\n${code.replace(/\n[ \t]+$/, "")}\n\`\`\`${after}`;
  });
}

/** The bot's Markdown, so that Discord finds the same marks in it. */
export function toDiscord(text: string): string {
  return ([SPOILER, STRUCK] as const).reduce((whole, mark) => {
    const pair = new RegExp(`([${mark[0]}])(?=\\1)`, "g");
    return replaceMarked(whole, mark, (inside, start) => {
      // There, an address runs on to the next space, and a mark ends at the next like one, even in code.
      const gap = BARE_ADDRESS_BEFORE.test(whole.slice(0, start)) ? " " : "";
      return gap + mark + inside.replace(pair, "$1\u200b") + mark;
    });
  }, text);
}
