// PDF.js wants this when it loads, for drawing only, and would take it from an optional native package.
Object.assign(globalThis, { DOMMatrix: class {} });

// The legacy build is the one that runs on Node 20.
export const { AnnotationMode, getDocument, normalizeUnicode, OPS } = await import(
  "pdfjs-dist/legacy/build/pdf.mjs"
);
