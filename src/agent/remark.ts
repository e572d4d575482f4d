import { estimateTokens } from "../models/tokens.js";

const LONGEST_REMARK = 150;
/** About six English words, or seven Chinese characters. Fewer are a greeting or a "Sure!". */
const SHORTEST_ANSWER_TOKENS = 8;

const SENTENCE_END = /(?<=[。！？：\n…]|[.!?:]\s)/;
const CLAUSE_END = /(?<=[，；、,;—])/;
/** The model speaks of its own next move, and not of the matter. */
const ANNOUNCEMENTS = [
  /\b(?:let me|let['’]s|allow me|I(?:['’]ll|['’]ve|['’]m| will| am| need| should| can| have)|moment|hold on)\b/i,
  /^\s*(?:now |first |just )?(?:check|look|search|fetch|calculat|sett|read|work|gett|try)ing\b/i,
  /\b(?:sure|of course|no problem|happy to|(?:good|great) question)\b[\s!.,]*$/i,
  /[让讓]我|我[们們]?(?:先|再|来|來|去|这就|這就|现在|現在|马上|馬上|会|會|将|將|需要|得|查|看|算|搜|用)|[帮幫为為替][你您]|正在|稍[等候]/,
  /(?:查|查询|查詢|算|看|搜|搜索|搜尋|确认|確認)一?下|^\s*(?:好的|没问题|沒問題|当然|當然|收到|明白)/,
];

/**
 * Whether text beside a tool call is a remark such as "Let me check", rather than part of the answer.
 * In doubt it is not: a remark that stays costs a line, and an answer that goes is lost.
 */
export function isRemark(text: string): boolean {
  if (text.length > LONGEST_REMARK) return false;
  return estimateTokens(text.split(SENTENCE_END).map(substanceOf).join("").trim()) <= SHORTEST_ANSWER_TOKENS;
}

/** A sentence without the clauses that announce, or that go on from those with "and then". */
function substanceOf(sentence: string): string {
  const clauses = sentence.split(CLAUSE_END);
  const announces = (clause: string): boolean => ANNOUNCEMENTS.some((pattern) => pattern.test(clause));
  if (!clauses.some(announces)) return sentence;
  const goesOn = /^\s*(?:and\b|then\b|so\b|to\b|然[后後]|再|接[着著]|之[后後]|[并並]|[顺順]便|看看|以便)/i;
  return clauses.filter((clause) => !announces(clause) && !goesOn.test(clause)).join("");
}
