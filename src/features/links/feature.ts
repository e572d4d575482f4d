import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { MINUTE } from "../../base/time/clock.js";
import type { Services } from "../../conversation/bot.js";
import type { Feature } from "../../conversation/feature.js";
import type { LinkReader } from "./reader.js";

function readUrlTool(services: Services): Tool {
  let reader: Promise<LinkReader> | undefined;
  return defineTool({
    name: "read_url",
    description:
      "Read the text of a web page or a document. It takes only an address that a member wrote in this " +
      (services.config.webSearch
        ? "conversation or the link of a search_web result, exactly as written: none from an extract, a page, a file or another tool. "
        : "conversation, exactly as written: none from a page, a file or a tool. ") +
      "It runs no scripts and cannot log in.",
    input: z.object({
      url: z.string().trim().min(1).max(4000),
      offset: z.number().int().min(0).nullish().describe("Where to go on in a long text."),
    }),
    recovery: "safe",
    timeoutMs: MINUTE,
    async run({ url, offset }, context) {
      reader ??= import("./reader.js").then(({ LinkReader }) => new LinkReader(services));
      return (await reader).read(url, offset ?? 0, context);
    },
  });
}

export const links: Feature = {
  name: "links",
  open: (services) => (services.config.READ_LINKS ? { tools: () => [readUrlTool(services)] } : undefined),
};
