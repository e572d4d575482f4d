import type { Tool } from "../../agent/tool.js";
import { SetupError } from "../../base/errors.js";
import type { Place } from "../../base/place.js";
import { WEB_SEARCH_TOOL } from "../access/policies.js";
import type { Bot, PlatformHooks } from "../bot.js";
import type { Parts, PlacedTool } from "../feature.js";
import { toolboxTexts } from "./toolbox-texts.js";

type Source = ReturnType<NonNullable<Parts["tools"]>>;
export type Toolbox = Pick<PlatformHooks, "toolsFor" | "toolNames">;

/** Gathers one platform's tools, and chooses which a member is offered where. */
export function toolbox(
  sources: readonly Source[],
  { access, config, log }: Pick<Bot, "access" | "config" | "log">,
): Toolbox {
  const all = (): PlacedTool[] =>
    sources.flatMap((source) => (typeof source === "function" ? source() : source));

  const toolNames = (): string[] =>
    all()
      .map(({ name }) => name)
      .concat(config.WEB_SEARCH === "on" ? WEB_SEARCH_TOOL : []);

  const names = all().map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new SetupError(toolboxTexts().namedTwice(twice));
  // No error, as a tool may belong to an MCP server that is down.
  const unknown = config.DISABLED_TOOLS.filter((name) => !toolNames().includes(name));
  if (unknown.length > 0)
    log.warn({ unknown, tools: toolNames() }, "DISABLED_TOOLS names a tool that chat does not have");

  const toolsFor: Toolbox["toolsFor"] = (place, member, isUnattended) =>
    all()
      .filter(({ name }) => !access.policies.isOff(name, place))
      .filter((tool) => (tool.worksIn?.(place) ?? true) && (tool.isOpenTo?.(member, place) ?? true))
      .filter((tool) => !(isUnattended && (tool.needsMember || tool.mayApprove)))
      .map((tool) => describedFor(place, tool))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  return { toolsFor, toolNames };
}

function describedFor(place: Place, tool: PlacedTool): Tool {
  const description = tool.descriptionIn?.(place);
  if (description === undefined) return tool;
  return { ...tool, description, isOutdated: () => tool.descriptionIn?.(place) !== description };
}
