// Small PDFs, drawn by position. A page is 600 by 800 points, and y is counted from its top.

const hex = (text: string) => Buffer.from(text, "utf16le").swap16().toString("hex");
const stream = (keys: string, data: string) =>
  `<<${keys}/Length ${data.length}>>\nstream\n${data}\nendstream`;

/** Its codes are UTF-16, and each character is one em wide. */
const wideFont = (encoding: string) =>
  `<</Type/Font/Subtype/Type0/BaseFont/Wide/Encoding/${encoding}/ToUnicode 3 0 R/DescendantFonts[<</Type/Font` +
  "/Subtype/CIDFontType2/BaseFont/Wide/DW 1000/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>" +
  "/FontDescriptor<</Type/FontDescriptor/FontName/Wide/Flags 4>>>>]>>";
const standardFont = (name: string) => `<</Type/Font/Subtype/Type1/BaseFont/${name}>>`;
const FONTS = {
  Latin: standardFont("Helvetica"),
  Mono: standardFont("Courier"),
  Western: standardFont("Helvetica/Encoding/WinAnsiEncoding"),
  Wide: wideFont("Identity-H"),
  Vertical: wideFont("Identity-V"),
};

/** @param pageKeys more entries for each page's dictionary, such as its rotation */
export function pdfOf(pages: (string | string[])[], pageKeys = ""): Buffer {
  const contents = pages.map((page) => [page].flat().join("\n"));
  const codes = [
    ...new Set([...contents.join().matchAll(/<(\w+)>/g)].flatMap(([, text]) => text?.match(/.{4}/g) ?? [])),
  ];
  const meanings = `${codes.length} beginbfchar ${codes.map((code) => `<${code}> <${code}>`).join(" ")} endbfchar`;
  const fonts = Object.keys(FONTS).map((name, at) => `/${name} ${5 + at} 0 R`);
  const firstPage = 5 + fonts.length;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${contents.map((_, at) => `${firstPage + 2 * at} 0 R`).join(" ")}]/Count ${contents.length}>>`,
    stream("", `begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange ${meanings} endcmap`),
    stream("/Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8", "\0\xff\xff\xff"),
    ...Object.values(FONTS),
    ...contents.flatMap((content, at) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${firstPage + 1 + 2 * at} 0 R${pageKeys}` +
        `/Resources<</Font<<${fonts.join("")}>>/XObject<</I 4 0 R>>>>>>`,
      stream("", content),
    ]),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, "latin1");
}

/** Text whose baseline starts at (x, y). */
export function at(x: number, y: number, text: string, size = 10, font?: keyof typeof FONTS): string {
  const isAscii = /^[ -~]*$/.test(text);
  const shown = isAscii ? `(${text.replace(/[()\\]/g, "\\$&")})` : `<${hex(text)}>`;
  return `BT /${font ?? (isAscii ? "Latin" : "Wide")} ${size} Tf ${x} ${800 - y} Td ${shown} Tj ET`;
}

/** Any bytes in a Western font. Here y is counted from the bottom, as in a form's fields. */
export function printed(text: string | Buffer, x = 50, y = 700): string {
  return `BT /Western 12 Tf ${x} ${y} Td <${Buffer.from(text).toString("hex")}> Tj ET `;
}

/** Lines of text, one below the other. */
export function column(x: number, y: number, lines: string[], step = 14): string[] {
  return lines.map((line, index) => at(x, y + index * step, line));
}

/** A table without borders, drawn row by row. */
export function rows(xs: number[], y: number, cells: string[][], step = 20): string[] {
  return cells.flatMap((row, down) => row.map((text, across) => at(xs[across] ?? 0, y + down * step, text)));
}

export function rule(x1: number, y1: number, x2: number, y2: number): string {
  return `${x1} ${800 - y1} m ${x2} ${800 - y2} l S`;
}

export function grid(xs: number[], ys: number[]): string[] {
  const [left = 0, right = 0, top = 0, bottom = 0] = [xs[0], xs.at(-1), ys[0], ys.at(-1)];
  return [...xs.map((x) => rule(x, top, x, bottom)), ...ys.map((y) => rule(left, y, right, y))];
}

export function box(x: number, y: number, width: number, height: number): string {
  return `${x} ${800 - y - height} ${width} ${height} re f`;
}

/** Its top left quarter is black, and the rest is white. */
export function picture(x: number, y: number, width: number, height: number): string {
  return `q ${width} 0 0 ${height} ${x} ${800 - y - height} cm /I Do Q`;
}

export const SCAN = picture(0, 0, 600, 800);

export const SCANNED_PAGE = `${SCAN} ${at(50, 780, "Scanned by phone", 8)}`;
