import { createRequire } from "node:module";

/** A third party's copy, since SheetJS's makers no longer publish on npm. It is pinned for that reason. */
type SheetJs = typeof import("@e965/xlsx");

let library: SheetJs | undefined;

/** Loaded on first use. Only the CommonJS build brings the code pages of old .xls files. */
export function sheetJs(): SheetJs {
  library ??= createRequire(import.meta.url)("@e965/xlsx") as SheetJs;
  return library;
}

/**
 * A number of a cell or a chart as Excel shows it, except that dates have one order and long numbers keep their digits.
 * @param shown what the library has already made of it
 */
export function shownNumber(value: number, format: string, date1904: boolean, shown?: string): string {
  const plain = String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  if (/^(?:General|G\/通用格式|@|)$/i.test(format)) return plain;
  const { SSF } = sheetJs();
  const symbols = format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, "");
  try {
    if (!SSF.is_date(format) || !/d/i.test(symbols)) {
      const known = inKnownTerms(format, value, date1904);
      const text = (known === format ? shown : undefined) ?? SSF.format(known, value, { date1904 });
      // Red may be all that shows a loss, and digits that were quoted get no sign.
      const lacksSign = value < 0 && /^[^;]*$|;\[Red\]/i.test(format) && /^[^-(]*[1-9][^-(]*$/.test(text);
      return (lacksSign ? `-${text}` : text) || plain;
    }
    const time = /h/i.test(symbols) ? ` hh:mm${/s/i.test(symbols) ? ":ss" : ""}` : "";
    return SSF.format(`yyyy-mm-dd${time}`, value, { date1904 }) || plain;
  } catch {
    // The library does not know every format.
    return plain;
  }
}

/** The library misreads what Chinese sheets often use: `0"."0,"万"` would be ten times too small, and `[$-804]` dollars. */
function inKnownTerms(format: string, value: number, date1904: boolean): string {
  const size = Math.abs(value);
  const tokens =
    /(?<![0#.,])0(?:"\."|[\\!]\.)(0+)(,*)(?![0,]|["\\!]\.)|"[^"]*"|\[[^\]]*\]|[\\_*].|上午\/下午|General|aaaa?|\P{ASCII}/gu;
  return format.replace(tokens, (token: string, decimals: string | undefined, commas: string) => {
    if (decimals) return `"${(size / 10 ** (decimals.length + 3 * commas.length)).toFixed(decimals.length)}"`;
    if (token === "General") return `"${shownNumber(size, token, false)}"`;
    if (token.startsWith("aaa"))
      return `"${token === "aaaa" ? "星期" : ""}${"日一二三四五六".charAt((Math.floor(size) + (date1904 ? 5 : 6)) % 7)}"`;
    if (/^\[(?:\$-|DBNum)/.test(token)) return "";
    return /^\P{ASCII}$/u.test(token) ? `"${token}"` : token;
  });
}
