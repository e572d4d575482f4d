import { fileURLToPath } from "node:url";

// PDF.js wants this when it loads, for drawing only, and would take it from an optional native package.
Object.assign(globalThis, { DOMMatrix: class {} });
// The legacy build is the one that runs on Node 20.
const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");

/** Chinese fonts that have no Unicode table of their own are read with these maps. */
const CHARACTER_MAPS = `${fileURLToPath(new URL("cmaps", import.meta.resolve("pdfjs-dist/package.json")))}/`;

/** Pages as paragraphs. */
export async function pdfToText(bytes: Uint8Array, enoughCharacters: number): Promise<string> {
  const data = new Uint8Array(bytes);
  const task = getDocument({ data, cMapUrl: CHARACTER_MAPS, isEvalSupported: false, verbosity: 0 });
  try {
    const pdf = await task.promise;
    let text = "";
    for (let number = 1; number <= pdf.numPages && text.length <= enoughCharacters; number++) {
      const page = await pdf.getPage(number);
      if (number > 1) text += "\n\n";
      for (const item of (await page.getTextContent()).items) {
        if ("str" in item) text += item.hasEOL ? `${item.str}\n` : item.str;
      }
      page.cleanup();
    }
    // Fonts often map a character to the look-alike radical: ⽤ for 用.
    return text.replace(/[\u2F00-\u2FDF]/g, (radical) => radical.normalize("NFKC"));
  } finally {
    await task.destroy();
  }
}
