// Draws pages with PDFium, in WebAssembly. PDF.js would need over 700 MB for one page scanned at 600 dpi.
import { readFile } from "node:fs/promises";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import type { Sharp } from "sharp";
import { fromPixels } from "../image.js";
import { sizeOfPage } from "../image-size.js";

const WHITE = 0xffffffff;
/** With annotations, such as stamps, and with red first in each pixel. */
const RENDER_FLAGS = 0x01 | 0x10;

/** Returns a function that draws one page, counted from 1, if it can. */
export async function openForRendering(bytes: Uint8Array): Promise<(page: number) => Sharp | undefined> {
  const pdfium = await init({
    wasmBinary: await readFile(new URL(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm"))),
  });
  pdfium.PDFiumExt_Init();
  const address = pdfium.pdfium.wasmExports.malloc(bytes.length);
  memoryOf(pdfium).set(bytes, address);

  return (number) => {
    // Opened for each page, as an open document keeps every stream that it has read.
    const document = pdfium.FPDF_LoadMemDocument(address, bytes.length, "");
    const page = pdfium.FPDF_LoadPage(document, number - 1);
    const pixels = page === 0 ? undefined : render(pdfium, page);
    pdfium.FPDF_ClosePage(page);
    pdfium.FPDF_CloseDocument(document);
    return pixels;
  };
}

function render(pdfium: WrappedPdfiumModule, page: number): Sharp | undefined {
  const size = sizeOfPage(
    { width: pdfium.FPDF_GetPageWidthF(page), height: pdfium.FPDF_GetPageHeightF(page) },
    Infinity,
  );
  if (size === undefined) return undefined;
  const { width, height } = size;
  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, RENDER_FLAGS);
  const start = pdfium.FPDFBitmap_GetBuffer(bitmap);
  const data = memoryOf(pdfium).slice(start, start + 4 * width * height);
  pdfium.FPDFBitmap_Destroy(bitmap);
  return fromPixels({ data, width, height }).removeAlpha();
}

/** The view changes whenever the memory grows. */
function memoryOf({ pdfium }: WrappedPdfiumModule): Uint8Array {
  return (pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8;
}
