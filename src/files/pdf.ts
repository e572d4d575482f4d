import { extractText, getDocumentProxy } from "unpdf";

/** Pages as paragraphs. Chinese fonts without a Unicode table are read with the maps in pdfjs-dist. */
export async function pdfToText(bytes: Uint8Array, enoughCharacters: number): Promise<string> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    let text = "";
    for (let page = 1; page <= pdf.numPages && text.length <= enoughCharacters; page++) {
      const extracted = await extractText(pdf, { pages: [page] });
      text += `${page === 1 ? "" : "\n\n"}${extracted.text.join("")}`;
    }
    // Fonts often map a character to the look-alike radical: ⽤ for 用.
    return text.replace(/[\u2F00-\u2FDF]/g, (radical) => radical.normalize("NFKC"));
  } finally {
    await pdf.loadingTask.destroy();
  }
}
