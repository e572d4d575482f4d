// Pictures of the pages of a PDF or a TIFF file that gave no text.
import { encodePage, pageOfTiff } from "./image.js";
import type { PageImage } from "./problem.js";

export interface PagesRequest {
  format: "pages";
  type: "pdf" | "tiff";
  bytes: Uint8Array;
  pages: number[];
  /** No further page is begun after this long. */
  ms: number;
}

/** A page that cannot be drawn is left out. */
export async function drawPages({ type, bytes, pages, ms }: PagesRequest): Promise<PageImage[]> {
  const deadline = performance.now() + ms;
  const draw =
    type === "pdf"
      ? await (await import("./pdf/render.js")).openForRendering(bytes)
      : pageOfTiff.bind(undefined, bytes);
  const images: PageImage[] = [];
  for (const page of pages) {
    if (performance.now() > deadline) break;
    const pixels = draw(page);
    const image = pixels && (await encodePage(pixels).catch(() => undefined));
    if (image) images.push({ ...image, page });
  }
  return images;
}
