import { memberKey } from "../../base/place.js";
import { decodeText } from "../../base/text/decode.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import { OMISSIONS } from "../../conversation/chat/omission-texts.js";
import { type Call, refuse } from "../../conversation/commands/command.js";
import { termSpelling } from "../../conversation/run/glossary.js";
import type { FileRef } from "../../platforms/message.js";
import { type Entry, linesOf, MAX_ENTRIES, refusalOf, tidy } from "./glossary-entry.js";
import { LineError, type TermsInFile, termsIn } from "./glossary-file.js";
import { GLOSSARY } from "./glossary-texts.js";

/** Room for a full glossary with a note on each term. */
const MAX_KIB = 256;
const LINES_NAMED = 20;

/** Adds all of a file's terms, or none. The reply shows how the file was read. */
export async function importFile(bot: Bot, server: string, file: FileRef, call: Call): Promise<string> {
  const texts = GLOSSARY[call.locale].file;
  const read = await readFile(bot, file, call);
  const spell = await termSpelling();
  const added = entriesOf(bot, read, spell, call);

  const terms = new Set(added.map(({ term }) => spell(term)));
  return bot.store.transaction(async ({ glossaries }) => {
    const { entries } = await glossaries.get(server);
    const kept = entries.filter(
      ({ term, translation }) => !terms.has(spell(term)) && !terms.has(spell(translation)),
    );
    const count = added.length + kept.length;
    if (count > MAX_ENTRIES) refuseFile(call, texts.tooMany(count, MAX_ENTRIES));
    await glossaries.update(server, { entries: [...added, ...kept] });
    const { header, leftOut } = read;
    const more = leftOut.length > LINES_NAMED ? ` … (${leftOut.length})` : "";
    return paragraphs(
      lines([
        texts.imported(added.length, entries.length - kept.length),
        linesOf(added.filter((_, at) => at === 0 || at === added.length - 1)),
      ]),
      header === undefined ? texts.noHeader : texts.header(header),
      leftOut.length > 0 && texts.leftOut(leftOut.slice(0, LINES_NAMED).join(", ") + more),
    );
  });
}

function refuseFile({ locale }: Call, why: string): never {
  refuse(GLOSSARY[locale].file.refused(why));
}

function readFile(bot: Bot, file: FileRef, call: Call): Promise<TermsInFile> {
  const { place, member, locale } = call;
  const texts = GLOSSARY[locale].file;
  return bot.attachmentReader.withBytes(file, memberKey(place, member), bot.stopping, async (bytes) => {
    if (bytes === "too_large" || bytes.length > MAX_KIB * 1024) refuseFile(call, texts.tooLarge(MAX_KIB));
    if (typeof bytes === "string") refuseFile(call, OMISSIONS[locale].why[bytes] + texts.fullStop);
    const text = decodeText(bytes);
    if (typeof text !== "string") refuseFile(call, texts[text.problem]);
    try {
      return termsIn(text);
    } catch (error) {
      if (error instanceof LineError) refuseFile(call, texts.atLine(error.line, texts[error.fault]));
      throw error;
    }
  });
}

/** Each pair once. */
function entriesOf(bot: Bot, { terms }: TermsInFile, spell: (text: string) => string, call: Call): Entry[] {
  const texts = GLOSSARY[call.locale].file;
  const byTerm = new Map<string, { line: number; entry: Entry }>();
  for (const { line, term, translation } of terms) {
    const entry = { term: tidy(term), translation: tidy(translation) };
    const refusal = entry.term && entry.translation ? refusalOf(bot, entry, call) : texts.damaged;
    if (refusal) refuseFile(call, texts.atLine(line, refusal));
    const earlier = byTerm.get(spell(entry.term));
    if (!earlier) byTerm.set(spell(entry.term), { line, entry });
    else if (spell(earlier.entry.translation) !== spell(entry.translation))
      refuseFile(call, texts.atLine(line, texts.conflict(earlier.line)));
  }
  return byTerm.size > 0 ? [...byTerm.values()].map(({ entry }) => entry) : refuseFile(call, texts.noTerms);
}
