import { codePoint } from "dingbat-to-unicode";

export const SYMBOL_FONTS: RegExp = /^(?:Wingdings(?: [23])?|Webdings|Symbol)$/i;

/** Such fonts draw their signs at the codes of letters, or at private ones: in Wingdings 2, R is ☑. */
export function fromSymbolFont(text: string, font = ""): string {
  if (!SYMBOL_FONTS.test(font)) return text;
  return text.replace(
    /[!-\xFF\uF020-\uF0FF]/g,
    (code) => codePoint(font, code.charCodeAt(0) & 0xff)?.string ?? code,
  );
}
