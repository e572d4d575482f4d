import { CHAT_CODE_BLOCK } from "../text/fences.js";
import { CHINESE, ENGLISH } from "./cues.js";

/** Of a long message, only both ends are read: a question stands before or after what is pasted. */
const END_LENGTH = 2000;

/** Code, links, addresses, mentions, tags and emoji. */
const LITERAL =
  /`[^`\n]*`|(?:https?:\/\/|www\.)[!-~]+|\b[\w.+-]{1,64}@[\w.-]+|<[^>\s]{1,80}>|@(?:\w+|\p{sc=Han}{1,12}(?=\s|$))|:\w+:/gu;
/** Brackets also hold what an adapter says of a sticker or a poll. */
const QUOTED =
  /^>>> [\s\S]*|^> .*|"[^"\n]*"|“[^“”]*”|「[^「」]*」|『[^『』]*』|《[^《》]*》|‘[^‘’\n]*’(?!\w)|(?<!\w)'[^'\n]*'(?!\w)|\[[^[\]\n]*\]/gm;
/** A face such as (ノಠ益ಠ)ノ彡 borrows letters of any script. */
const FACE = /[(（](?![^()（）]{0,12}(?:\p{sc=Han}{2}|[a-z]{2}))[^()（）\n]{2,12}[)）](?:[ノﾉっ]?彡)?/giu;
/** Paths, file names, flags and identifiers. */
const TECHNICAL = /[\\/_=\d]|\w\.\w|^--?\w|[a-z][A-Z]/;

const COMMAND =
  /^(?:[$%❯] |PS [A-Z]:|[A-Z]:\\|\S+@\S+[$#] |(?:sudo|npm|npx|pnpm|yarn|pip3?|git|docker|kubectl|apt|apt-get|brew|cargo|conda|curl|wget|ssh|cd|ls|rm|chmod|systemctl|node|python3?|go (?:run|get|build|mod)|make (?:install|all|clean)) )/;
const PRINTED = [
  /^\W{0,3}(?:\d{2,4}[-/]\d\d[-/]\d\d[ T]|\w{3} +\d+ )?\d\d:\d\d:\d\d/,
  /\b(?:ERR|ERROR|WARN|WARNING|INFO|DEBUG|FATAL|TRACE)\b/,
  /^(?:Uncaught |Unhandled )?[\w.$]*(?:error|exception|warning|fatal|panic|hint|note|bash|zsh|remote)(?: ?\[\w+\]| \w+\d)?: /i,
  /^(?:错误|錯誤|警告|异常)[:：]/,
  /^(?:at \S+(?: \S+){0,3} ?\(.*\)$|at \S+:\d+|File ".*", line |Traceback |Caused by: |Exception in |\S+:\d+:)/,
  /[{};]$|^[{}]|^\/\/|=>|\w\(.*\):?$|^[\w.]+ ?[:+]?= ?\S|^(?:import|from \S+ import|const|def|return|#include|SELECT) /,
];
const ERROR_WORDS =
  /\b(?:error|failed|failure|unable|cannot|could not|denied|refused|invalid|unexpected|undefined|not (?:found|defined|recognized|permitted|allowed|supported)|no such|timed out|already (?:in use|exists)|went wrong|exited|exit code|core dumped|up to date|nothing to commit|deprecated|unavailable|unauthorized|forbidden)\b/i;
const NOT_CHINESE = /[^\p{sc=Han}]+/gu;

/** Without what reads the same in every language. */
export function withoutLiterals(text: string): string {
  return text.replace(CHAT_CODE_BLOCK, "\n").replace(LITERAL, " ");
}

/** What the writer says, without what they paste or quote. */
export function ownWords(text: string): string {
  const whole = text.replace(CHAT_CODE_BLOCK, "\n");
  const ends =
    whole.length > 2 * END_LENGTH ? `${whole.slice(0, END_LENGTH)}\n${whole.slice(-END_LENGTH)}` : whole;
  const lines = ends.replace(LITERAL, " ").split("\n").map(ownPartOf);
  return lines
    .join("\n")
    .replace(QUOTED, " ")
    .replace(FACE, " ")
    .normalize("NFKC")
    .replace(/[!-~]+/g, (token) => (TECHNICAL.test(token) ? " " : token));
}

/** Of a line that a program wrote, only a question that was added to it is left. */
function ownPartOf(indented: string): string {
  const line = indented.trim();
  const unquoted = line.replace(QUOTED, " ");
  const isEnglishSpeech = ENGLISH.person.test(
    unquoted.replace(/\S*[^a-z\s',.?!]\S*|\bi\b(?! [a-z']{2})/gi, " "),
  );
  const chinese = unquoted.replace(NOT_CHINESE, " ");
  if (COMMAND.test(line)) return isEnglishSpeech ? line : chinese;
  if (/^(?: {4}|\t)/.test(indented) || PRINTED.some((shape) => shape.test(line))) {
    if (CHINESE.person.test(chinese)) return chinese;
    return isEnglishSpeech ? line : "";
  }
  return ERROR_WORDS.test(unquoted) && !isEnglishSpeech && !line.endsWith("?") ? chinese : line;
}

/** Whether its prose has a letter that English lacks. */
export function hasNonEnglishLetters(text: string): boolean {
  return /[^\P{L}a-zA-Z]/u.test(withoutLiterals(text));
}
