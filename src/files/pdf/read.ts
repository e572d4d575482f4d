// A PDF holds no paragraphs, columns or tables, only glyphs and lines at coordinates. This folder rebuilds
// them: drawing.ts finds what is where, spans.ts and lines.ts join glyphs, and layout.ts orders the result.
import { fileURLToPath } from "node:url";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { type Reading, Refusal } from "../problem.js";
import { noTable } from "./aligned-tables.js";
import type { Font } from "./glyphs.js";
import { getDocument } from "./library.js";
import { type Page, readPage } from "./page.js";

/** Chinese fonts that have no Unicode table of their own are read with these maps. */
const CHARACTER_MAPS = `${fileURLToPath(new URL("cmaps", import.meta.resolve("pdfjs-dist/package.json")))}/`;
/** How far ahead a logo is looked for. Left and right pages may have it in different places. */
const LOOK_AHEAD = 2;

/** Pages as paragraphs. Scanned and garbled pages are named, and their noise is left out. */
export async function pdfToText(bytes: Uint8Array, enoughCharacters: number): Promise<Reading> {
  const task = getDocument({
    data: new Uint8Array(bytes),
    cMapUrl: CHARACTER_MAPS,
    isEvalSupported: false,
    // No image is ever unpacked.
    maxImageSize: 0,
    verbosity: 0,
  });
  try {
    const unreadPages: number[] = [];
    const lastTable = noTable();
    let text = "";
    let number = 0;
    let hasReadPage = false;
    let hasGarbledPage = false;
    for await (const { kind, hasText, pictures, toText } of pagesOf(await task.promise)) {
      number++;
      if (kind !== "plain" || (!hasText && pictures.length > 0)) unreadPages.push(number);
      hasReadPage ||= hasText;
      hasGarbledPage ||= kind === "garbled";
      // The few words on a cover are its title.
      const words =
        hasText || (kind === "scan" && number === 1)
          ? toText(kind === "plain" ? pictures : [], lastTable)
          : "";
      if (words !== "") text += text === "" ? words : `\n\n${words}`;
      if (text.length > enoughCharacters) break;
    }
    if (!hasReadPage) throw new Refusal(hasGarbledPage ? "garbled" : "no_text", unreadPages);
    return { text, unreadPages };
  } finally {
    await task.destroy();
  }
}

/** Each page, without the logos and ornaments that other pages have too. */
async function* pagesOf(pdf: PDFDocumentProxy): AsyncGenerator<Page> {
  const gbkFonts = new Set<Font>();
  const copies = new Map<string | undefined, number>();
  const waiting: Page[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const source = await pdf.getPage(number);
    const read = await readPage(source, gbkFonts);
    source.cleanup();
    for (const { likeness } of read.pictures) copies.set(likeness, (copies.get(likeness) ?? 0) + 1);
    waiting.push(read);
    for (const page of waiting.splice(0, waiting.length - (number < pdf.numPages ? LOOK_AHEAD : 0))) {
      yield {
        ...page,
        pictures: page.pictures.filter(({ likeness }) => !likeness || copies.get(likeness) === 1),
      };
    }
  }
}
