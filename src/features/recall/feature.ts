import { z } from "zod";
import { defineTool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { clip } from "../../base/text/clip.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Feature, PlacedTool } from "../../conversation/feature.js";
import type { Platform } from "../../platforms/platform.js";
import { searchHistoryTool } from "./search-history.js";

const MAX_TEXT_LENGTH = 600;

function readRecentMessagesTool(platform: Pick<Platform, "recentMessages" | "hearsEverything">): PlacedTool {
  const tool = defineTool({
    name: "read_recent_messages",
    description:
      "Read this channel's latest messages, also those not addressed to you, for example to sum up a discussion.",
    input: z.object({ count: z.number().int().min(1).max(100).default(50) }),
    recovery: "safe",
    async run({ count }, { place, member, timeZone }) {
      const messages = await platform.recentMessages?.(place, member, count);
      if (!messages)
        throw new ToolError(
          "This member may not read the channel's history, so you may not read it for them.",
        );
      // Newest first, so that it is the oldest that go if the result is cut.
      const lines = messages.toReversed().map(({ author, text, files, sentAt }) =>
        JSON.stringify({
          from: author,
          at: sentAt && localTime(sentAt, timeZone).slice(0, 16),
          text: clip(text, MAX_TEXT_LENGTH),
          files: files.length > 0 ? files.map(({ name }) => name) : undefined,
        }),
      );
      const content =
        lines.length > 0 ? `Newest first:\n${lines.join("\n")}` : "The channel has no messages.";
      return { content, borrowed: true };
    },
  });
  return {
    ...tool,
    worksIn: (place) =>
      place.server !== undefined && !!platform.recentMessages && platform.hearsEverything(place),
  };
}

export const recall: Feature = {
  tools: (parts) => [searchHistoryTool(parts), readRecentMessagesTool(parts.platform)],
};
