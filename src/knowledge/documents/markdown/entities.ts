import { Parser } from "htmlparser2";

/**
 * Markdown knows only entities that end with a semicolon, so the "&copy=1" of an address stays.
 * So do those that would make one of our own marks.
 */
const LITERAL = /&(?!#?\w{1,32};)|&(?=#x0*fd[de]|#0*6(?:49|50)\d\d)/gi;

/** Turns `&lt;` into `<`. */
export function decodeEntities(text: string): string {
  if (!text.includes("&")) return text;
  const pieces: string[] = [];
  const escaped = text.replace(LITERAL, "&amp;").replaceAll("<", "&lt;");
  new Parser({ ontext: (piece) => pieces.push(piece) }).end(escaped);
  return pieces.join("");
}
