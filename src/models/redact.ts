import { clip } from "../base/text/clip.js";
import type { Message } from "./messages.js";
import { type ModelRequest, messagesOf } from "./model.js";
import type { ModelSettings } from "./settings.js";

/** What a provider's error may quote, and must not reach a log. */
export interface Confidential {
  settings?: Pick<ModelSettings, "apiKey">;
  request?: ModelRequest;
}

const GAP = "[…]";
const MAX_READ = 4000;
const MAX_LENGTH = 400;
/** A shorter key is a placeholder for a local server, and may be an ordinary word. */
const SHORTEST_KEY = 8;
/** This many words in a row are a quotation. A Chinese character counts as a word. */
const RUN = 3;

const SECRETS =
  /\bBearer \S+|\b(sk|ak|key)-[\w*.-]{4,}|\S*\*{3,}\S*|(?<=:\/\/)[^\s/]+(?=@)|(?<=:\/\/\S{1,200}\?)\S+|(?=[\w+/=-]*\d)[\w+/=-]{40,}/g;
/** llama.cpp and Ollama quote the answer that they could not parse. */
const UNPARSED_ANSWER = /(?<=parse input at pos \d{1,9}: |parsing tool call: raw=).*/;
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+/gu;
const PHRASE = /(?:\[…\]|[^:：,，;；。"'`“”‘’「」【】()（）[\]{}<>])+/g;

/** A provider's words on one short line, without secrets or anything that it quotes from the request. */
export function redact(words: string, { settings, request }: Confidential): string {
  const key = settings?.apiKey ?? "";
  const keyless = key.length >= SHORTEST_KEY ? words.replaceAll(key, GAP) : words;
  const line = unescaped(keyless.slice(0, MAX_READ))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(SECRETS, GAP)
    .replace(UNPARSED_ANSWER, GAP);
  const short = clip(line.trim(), MAX_LENGTH);
  return request && short ? withoutQuotations(short, request) : short;
}

/** Relays pass errors on as JSON within JSON. */
function unescaped(text: string): string {
  return text
    .replace(/\\+u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\\+[nrt]/g, " ")
    .replace(/\\+"/g, '"');
}

function withoutQuotations(text: string, request: ModelRequest): string {
  const conversation = spaced(wordsIn(messagesOf(request).flatMap(textsOf).join(" ")));
  const prompt = spaced(wordsIn(request.system)) + conversation;
  const isQuoted = (words: string[]): boolean => prompt.includes(spaced(words));

  // A quotation of a word or two stands alone between punctuation marks.
  const rest = text.replace(PHRASE, (phrase) =>
    conversation.includes(spaced(wordsIn(phrase))) ? GAP : phrase,
  );
  const words = wordsIn(rest);
  const startsRun = words.map((_, at) => at + RUN <= words.length && isQuoted(words.slice(at, at + RUN)));
  let at = -1;
  return rest
    .replace(WORD, (word) => {
      at += 1;
      const isInRun = startsRun.slice(Math.max(0, at - RUN + 1), at + 1).includes(true);
      const isNumber = /\d{5}/.test(word) && isQuoted(wordsIn(word));
      return isInRun || isNumber ? GAP : word;
    })
    .replace(/\[…\]([^\p{L}\p{N}]*\[…\])+/gu, GAP);
}

function spaced(words: string[]): string {
  return ` ${words.join(" ")} `;
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function textsOf(message: Message): string[] {
  if (message.role === "tool") return message.answers.map(({ content }) => content);
  return message.content.flatMap((block) => {
    if (block.type === "opaque") return unescaped(JSON.stringify(Object.values(block.data ?? {})));
    if (block.type === "tool_call") return unescaped(block.arguments);
    return block.type === "text" ? block.text : [];
  });
}
