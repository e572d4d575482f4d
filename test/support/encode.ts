type Encoding = "gbk" | "big5" | "windows-1252" | "utf-16le" | "utf-16be";

const tables = new Map<Encoding, Map<string, number[]>>();

/** Node only decodes legacy encodings, so the encoder is its decoder's table turned round. */
function tableOf(encoding: Encoding) {
  const table = new Map<string, number[]>();
  const decoder = new TextDecoder(encoding);
  const learn = (code: number[]) => {
    const character = decoder.decode(Uint8Array.from(code), { stream: true }) + decoder.decode();
    if (!table.has(character)) table.set(character, code);
  };
  for (let lead = 0; lead <= 0xff; lead++) {
    if (lead < 0x80 || encoding === "windows-1252") learn([lead]);
    else for (let trail = 0x40; trail <= 0xfe; trail++) learn([lead, trail]);
  }
  tables.set(encoding, table);
  return table;
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === "utf-16le") return Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  const table = tables.get(encoding) ?? tableOf(encoding);
  return Buffer.from(
    [...text].flatMap((character) => {
      const code = table.get(character);
      if (code === undefined) throw new Error(`${encoding} has no ${character}`);
      return code;
    }),
  );
}
