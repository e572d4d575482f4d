import { defineTool, type Tool } from "../../agent/tool.js";
import { type Clock, HOUR } from "../../base/time/clock.js";
import { payerOfCall } from "../../budget/payer.js";
import type { LiveIndex } from "../../knowledge/indexing/live-index.js";
import type { Meaning } from "../../knowledge/indexing/meaning.js";
import type { Overview } from "../../knowledge/indexing/overview.js";
import { querySchema, wordingsOf } from "../../search/query.js";

const RESULTS = 5;
const NOTHING_FOUND = "No passage matches. Try other words, or the other language (Chinese or English).";
const STILL_INDEXING = "Some files are still being indexed, so these results may be incomplete.";

export function searchKnowledgeTool(index: LiveIndex, meaning?: Meaning): Tool {
  const description = [
    "Searches the documents that this bot's operator provided, and returns the best passages with their files.",
    ...describe(index.status().overview),
    meaning ? "It matches words and meaning." : "It matches words, not meaning, and does not translate.",
    "Give query_translated whenever the documents may be in another language than the query.",
    "When you use a passage, cite its link if it has one, or else name its file.",
  ];
  return defineTool({
    name: "search_knowledge",
    description: description.join(" "),
    input: querySchema,
    recovery: "safe",
    async run(input, context): Promise<string> {
      const wordings = wordingsOf(input);
      const byMeaning = await meaning?.rank(wordings, payerOfCall(context), context.signal);
      const results = await index.search(wordings, RESULTS, byMeaning);
      const passages = results.map(
        ({ file, link, text }, rank) =>
          `[${rank + 1}] File: ${file}\n${link ? `Link: ${link}\n` : ""}${text}`,
      );
      const notes = index.status().isCurrent ? [] : [STILL_INDEXING];
      return [...notes, ...(passages.length > 0 ? passages : [NOTHING_FOUND])].join("\n\n");
    },
  });
}

/**
 * The description is at the start of every prompt, so a change voids every conversation's cache. It is
 * written once more when the folder is first wholly indexed, and from then on at most once an hour.
 */
export function steadyTool(index: LiveIndex, meaning: Meaning | undefined, now: Clock): () => Tool {
  let tool = searchKnowledgeTool(index, meaning);
  let keptUntil = 0;
  return () => {
    const { isCurrent, files } = index.status();
    if (!isCurrent || now() < keptUntil) return tool;
    tool = searchKnowledgeTool(index, meaning);
    keptUntil = files > 0 ? now() + HOUR : 0;
    return tool;
  };
}

function describe({ languages, folders, titles }: Overview): string[] {
  const quoted = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(", ");
  return [
    ...(languages.length > 0 ? [`They are in ${languages.join(" and ")}.`] : []),
    ...(folders.length > 0 ? [`Folders: ${quoted(folders)}.`] : []),
    ...(titles.length > 0 ? [`They include: ${quoted(titles)}.`] : []),
  ];
}
