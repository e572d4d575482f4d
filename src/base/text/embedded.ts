// A platform shows words with a message that no person wrote, such as a page's preview of itself.

const MARK = "[Embedded:]";

/** They go last, behind a mark, which holds wherever the text is stored or cut. */
export function withEmbedded(written: string, embedded: string): string {
  return [written, embedded && `${MARK} ${embedded}`].filter(Boolean).join("\n");
}

export function withoutEmbedded(text: string): string {
  return text.split(MARK, 1)[0] ?? "";
}
