import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { decodeText } from "../base/text/decode.js";

/** As in a browser, these names stand for the larger encodings that grew from them. */
const GROWN: Record<string, string> = { gb2312: "gb18030", gbk: "gb18030", "iso-8859-1": "cp1252" };

/** A declaration outlives saving the file again, so it yields to valid UTF-8 and to a byte-order mark. */
export function decodeDeclared(bytes: Buffer, declared = ""): string | undefined {
  const name = declared.toLowerCase();
  const hasMark = /^(?:fffe|feff|efbbbf)/.test(bytes.toString("hex", 0, 3));
  // A few characters of GBK can be valid UTF-8 by chance, but Chinese in UTF-8 takes three bytes.
  const isByChance = /^(?:gb|big5)/.test(name) && !bytes.some((byte) => byte >= 0xe0);
  if (hasMark || (isUtf8(bytes) && !isByChance) || /^utf-?8$/.test(name) || !iconv.encodingExists(name))
    return decodeText(bytes);
  return iconv.decode(bytes, GROWN[name] ?? name).replace(/\r\n?/g, "\n");
}

export function charsetOfPage(html: Buffer): string | undefined {
  return /<meta\b[^>]*charset\s*=\s*["']?([\w-]+)/i.exec(html.toString("latin1", 0, 4096))?.[1];
}
