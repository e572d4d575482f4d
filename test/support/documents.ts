import { crc32, deflateRawSync } from "node:zlib";

const LATIN_FONT = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>";
/** Neither embedded nor given a Unicode table, so it can be read only with Adobe's character maps. */
const CHINESE_FONT =
  "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font" +
  "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>" +
  "/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>";

export function pdf(text: string, { locked = false } = {}): Buffer {
  const isChinese = /\p{sc=Han}/u.test(text);
  const shown = isChinese ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text);
  const content = `BT /F 12 Tf 50 700 Td <${shown.toString("hex")}> Tj ET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
    `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    isChinese ? CHINESE_FONT : LATIN_FONT,
    `<</Filter/Standard/V 1/R 2/P -4/O<${"ab".repeat(32)}>/U<${"cd".repeat(32)}>>>`,
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  const lock = locked ? "/Encrypt 6 0 R/ID[<00><00>]" : "";
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${lock}>>\n%%EOF\n`);
}

/** An archive of one file. */
export function zip(name: string, content: string): Buffer {
  return zipOf({ [name]: content });
}

/** With `claimedSize`, every entry lies about what it unpacks to. */
export function zipOf(files: Record<string, string>, claimedSize?: number): Buffer {
  let local = Buffer.alloc(0);
  let central = Buffer.alloc(0);
  for (const [name, content] of Object.entries(files)) {
    const data = deflateRawSync(content);
    const entry = Buffer.alloc(26);
    entry.writeUInt16LE(20, 0);
    entry.writeUInt16LE(8, 4);
    entry.writeUInt32LE(crc32(content), 10);
    entry.writeUInt32LE(data.length, 14);
    entry.writeUInt32LE(claimedSize ?? Buffer.byteLength(content), 18);
    entry.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(local.length, 10);
    local = Buffer.concat([local, Buffer.from("PK\x03\x04"), entry, Buffer.from(name), data]);
    central = Buffer.concat([central, Buffer.from("PK\x01\x02\x14\0"), entry, place, Buffer.from(name)]);
  }
  const end = Buffer.alloc(22);
  end.write("PK\x05\x06");
  end.writeUInt16LE(Object.keys(files).length, 8);
  end.writeUInt16LE(Object.keys(files).length, 10);
  end.writeUInt32LE(central.length, 12);
  end.writeUInt32LE(local.length, 16);
  return Buffer.concat([local, central, end]);
}

export function docx(heading: string, text: string): Buffer {
  return zip(
    "word/document.xml",
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>' +
      `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>${heading}</w:t></w:r></w:p>` +
      `<w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body></w:document>`,
  );
}
