import mammoth from "mammoth";
import { htmlToText } from "./html.js";

/** Goes through HTML, which keeps the headings, lists and tables that raw text would lose. */
export async function wordToText(bytes: Uint8Array): Promise<string> {
  const { value: html } = await mammoth.convertToHtml(
    { buffer: Buffer.from(bytes) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      externalFileAccess: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  return htmlToText(html);
}
