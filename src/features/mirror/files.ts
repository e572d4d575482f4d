// A file is linked where its address holds no secret, carried where it is small enough, and named otherwise.

import { MEBIBYTE } from "../../base/bytes.js";
import { SPOILER } from "../../base/text/find-marks.js";
import { code } from "../../base/text/markdown.js";
import { isSpoilerFile, marked } from "../../base/text/marks.js";
import type { Bot } from "../../conversation/bot.js";
import { looksLikePicture } from "../../platforms/message.js";
import { CarriedFiles } from "./files-table.js";
import type { Content, Waiting } from "./message.js";
import { MIRROR } from "./texts.js";

/** Each file stays under the lowest upload limit of any platform, which is 10 MiB. */
const CARRIED_BYTES = { each: 8 * MEBIBYTE, waiting: 64 * MEBIBYTE };

type File = Content["files"][number];
export type Prepared = Waiting & { fileLines: string[] };

/** What stands for a file whose bytes do not cross. */
export function lineFor(file: File, { locale }: Content): string {
  if (!file.link) return MIRROR[locale].notCarried(code(file.name, 60));
  return `📎 ${isSpoilerFile(file) ? marked(file.link, SPOILER) : file.link}`;
}

/** Takes the files of one message's rows, with one download for each file. */
export async function withFiles(bot: Bot, rows: readonly Waiting[]): Promise<Prepared[]> {
  const stored = new Set<string>();
  const [first] = rows;
  const files = (first?.content.files ?? []).map((file) => ({ ...file, link: bot.platform.linkTo?.(file) }));
  for (const [ordinal, file] of files.entries()) {
    // Only its own platform renews a link, and there it shows the picture too.
    const needing = rows.filter(
      ({ destination, copies }) =>
        !copies[`file:${ordinal}`] &&
        (!file.link || (looksLikePicture(file) && destination.platform !== bot.platform.name)),
    );
    for (const { id } of await carry(bot, needing, file, ordinal)) stored.add(`${ordinal} ${id}`);
  }
  return rows.map((row) => {
    const { id, content, copies } = row;
    const carried = [...files.keys()].filter((at) => copies[`file:${at}`] || stored.has(`${at} ${id}`));
    const fileLines = files.filter((_, at) => !carried.includes(at)).map((file) => lineFor(file, content));
    return { ...row, content: { ...content, files, carried }, fileLines };
  });
}

/** Stores the bytes for the rows that have room, since the process that posts may not be able to fetch them. */
async function carry(
  { store, attachmentReader, quota, stopping }: Bot,
  rows: readonly Waiting[],
  file: File,
  ordinal: number,
): Promise<Waiting[]> {
  const files = store.of(CarriedFiles);
  const taken = await Promise.all(rows.map(({ target }) => files.bytesFor(target)));
  const withRoomFor = (size: number): Waiting[] =>
    rows.filter((_, at) => size <= Math.min(CARRIED_BYTES.each, CARRIED_BYTES.waiting - (taken[at] ?? 0)));
  const [first] = withRoomFor(file.size ?? 0);
  if (!first || !(await quota.take(first.content.author, `${first.message}:download:${ordinal}`))) return [];
  return attachmentReader.withBytes(file, "mirror", stopping, async (bytes) => {
    if (typeof bytes === "string" || bytes.length === 0) return [];
    const fitting = withRoomFor(bytes.length);
    for (const { id } of fitting) await files.put(id, ordinal, bytes);
    return fitting;
  });
}
