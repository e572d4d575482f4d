import { defineTool, type ToolOutput } from "../../agent/tool.js";
import type { Place } from "../../base/place.js";
import { lines } from "../../base/text/markdown.js";
import { payerOfCall } from "../../budget/payer.js";
import type { PlacedTool } from "../../conversation/feature.js";
import type { Knowledge } from "../../knowledge/knowledge.js";
import { describeSearch, refOf, SEARCH_TOOL } from "../../knowledge/quoting.js";
import { querySchema, wordingsOf } from "../../search/query.js";

export function searchKnowledgeTool(knowledge: Knowledge): PlacedTool {
  const tool = defineTool({
    name: SEARCH_TOOL,
    description: "Searches this community's documents, and returns the best passages.",
    input: querySchema,
    recovery: "safe",
    async run(input, context): Promise<ToolOutput> {
      const search = await knowledge.search(
        context.place,
        wordingsOf(input),
        payerOfCall(context),
        context.signal,
      );
      const content = describeSearch(search, ({ file, link }, rank) =>
        lines([`[${rank + 1}] File: ${file}`, link && `Link: ${link}`]),
      );
      return { content, passages: search.results.map(refOf) };
    },
  });
  return {
    ...tool,
    worksIn: (place) => knowledge.sourcesIn(place).length > 0,
    descriptionIn: (place) => [tool.description, ...describe(knowledge, place)].join(" "),
  };
}

function describe(knowledge: Knowledge, place: Place): string[] {
  const { languages, folders, titles } = knowledge.overviewIn(place);
  const quoted = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(", ");
  return [
    ...(languages.length > 0 ? [`They are in ${languages.join(" and ")}.`] : []),
    ...(folders.length > 0 ? [`Folders: ${quoted(folders)}.`] : []),
    ...(titles.length > 0 ? [`They include: ${quoted(titles)}.`] : []),
    knowledge.meaning
      ? "It matches words and meaning."
      : "It matches words, not meaning, and does not translate.",
    "Give query_translated whenever the documents may be in another language than the query.",
    "When you use a passage, cite its link if it has one, or else name its file.",
  ];
}
