// A file of {"passages": [{"id", "text"}], "questions": [{"q", "passage"}]}. A question may have its "translation".
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

const id = z.union([z.string(), z.number()]);
const setSchema = z.object({
  passages: z.array(z.object({ id, text: z.string() })),
  questions: z.array(z.object({ q: z.string(), translation: z.string().optional(), passage: id })).min(1),
});

/** Writes each passage to a file in a new folder. Each question comes with the name of its passage's file. */
export function unpackSet(path: string, folder: string) {
  const { passages, questions } = setSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  mkdirSync(folder);
  // Names are searched too, so they must give nothing away.
  const fileOf = new Map(passages.map((passage, number) => [passage.id, `p${number}.txt`]));
  for (const { id, text } of passages) writeFileSync(join(folder, fileOf.get(id) ?? ""), text);
  return {
    passageCount: passages.length,
    questions: questions.map((question) => ({ ...question, file: fileOf.get(question.passage) ?? "" })),
  };
}
