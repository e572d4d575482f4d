import type { Tool } from "../../agent/tool.js";
import { SetupError } from "../../base/errors.js";
import type { Place } from "../../base/place.js";
import type { PlatformHooks } from "../bot.js";
import type { Parts, PlacedTool } from "../feature.js";
import { toolboxTexts } from "./toolbox-texts.js";

type Source = ReturnType<NonNullable<Parts["tools"]>>;
type Toolbox = Pick<PlatformHooks, "toolsFor" | "toolNames">;

/** Gathers one platform's tools, and chooses which a member is offered where. */
export function toolbox(
  sources: readonly Source[],
  offIn: (place: Place) => readonly string[] | undefined = () => undefined,
): Toolbox {
  const all = (): PlacedTool[] =>
    sources.flatMap((source) => (typeof source === "function" ? source() : source));

  const names = all().map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new SetupError(toolboxTexts().namedTwice(twice));

  const toolsFor: Toolbox["toolsFor"] = (place, member, isUnattended) =>
    all()
      .filter(({ name }) => !offIn(place)?.includes(name))
      .filter((tool) => (tool.worksIn?.(place) ?? true) && (tool.isOpenTo?.(member, place) ?? true))
      .filter((tool) => !(isUnattended && (tool.needsMember || tool.mayApprove)))
      .map((tool) => describedFor(place, tool))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    toolsFor,
    toolNames: () =>
      all()
        .map(({ name }) => name)
        .sort(),
  };
}

function describedFor(place: Place, tool: PlacedTool): Tool {
  const description = tool.descriptionIn?.(place);
  if (description === undefined) return tool;
  return { ...tool, description, isOutdated: () => tool.descriptionIn?.(place) !== description };
}
