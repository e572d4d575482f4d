/**
 * Telegram finds @names in any text outside code, and has no switch against it. The full-width signs
 * look alike, notify nobody and keep the length. E-mail addresses are left alone.
 */
export function withoutPings(text: string): string {
  return text.replace(/(?<![a-z\d])@(?=\w|$)/gi, "＠").replace(/\b(tg):(?=\/\/)/gi, "$1：");
}
