import { createRequire } from "node:module";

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
    if (!SSF.is_date(format) || !/d/i.test(symbols))
      return (shown ?? SSF.format(format, value, { date1904 })) || plain;
    const time = /h/i.test(symbols) ? ` hh:mm${/s/i.test(symbols) ? ":ss" : ""}` : "";
    return SSF.format(`yyyy-mm-dd${time}`, value, { date1904 }) || plain;
  } catch {
    // The library does not know every format.
    return plain;
  }
}
