// The boxes that are written with marks at the start of lines. Each keeps its title, and a warning is marked.
import { isWarningKind, startsAsWarning, WARNING_END, WARNING_START } from "../../../files/landmarks.js";

const KINDS = /^(?:note|tip|info|important|warn(?:ing)?|caution|danger|error|deprecated|example|success)$/i;
/** `:::tip Title`, `:::tip[Title]` and `:::tip{title="Title"}`, or the `:::` that ends them. */
const CONTAINER = /^[ \t>]*:{3,} *(?:\{?([\w-]+)\}?(.*))?$/;
/** MkDocs's `!!! tip "Title"`, `??? tip` and `=== "Tab"`, whose content is indented. */
const ADMONITION = /^[ \t]*(?:(?:!!!|\?\?\?\+?) *([a-z][\w-]*)|===[+!]? (?="))(.*)/i;
const ALERT = /^ *> *\[!(\w+)\][+-]?(.*)/;

export function markCallouts(prose: string): string {
  const lines: string[] = [];
  /** For each open container, whether it is a warning. */
  const containers: boolean[] = [];
  /** Tells the first line after a warning that has no closing mark. */
  let isPast: ((line: string) => boolean) | undefined;
  let above = "";
  for (const line of prose.split("\n")) {
    if (isPast?.(line)) {
      lines.push(`${lines.pop()}${WARNING_END}`);
      isPast = undefined;
    }
    const container = CONTAINER.exec(line);
    const admonition = ADMONITION.exec(line);
    const alert = ALERT.exec(line);
    const [, kind = "", title = ""] = container ?? admonition ?? alert ?? [];
    const opensQuote = /^ *>/.test(line) && !/^ *>/.test(above);
    const isWarning = isWarningKind(kind) || (opensQuote && !alert && startsAsWarning(line));
    const start = isWarning ? WARNING_START : "";
    above = line;

    if (container && kind === "") lines.push(containers.pop() ? WARNING_END : "");
    else if (container || admonition || alert) lines.push(start + labelOf(kind, title));
    else lines.push(start + line);

    if (container && kind !== "") containers.push(isWarning);
    else if (isWarning && admonition)
      isPast = (next): boolean => next.trim() !== "" && next.search(/\S/) <= line.search(/\S/);
    else if (isWarning) isPast = (next): boolean => /^\s*$|^#/.test(next);
  }
  return lines.join("\n") + (isPast ? WARNING_END : "");
}

/** "Warning: its title". */
export function labelOf(kind: string, written: string): string {
  const rest = written.trim();
  const title =
    /^\[(.*)\]/.exec(rest)?.[1] ?? /^(?:inline(?: end)? |\{title=)?"(.*)"\}?$/.exec(rest)?.[1] ?? rest;
  const name = KINDS.test(kind) ? kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase() : "";
  const own = title.replace(/\{[^{}]*\}$/, "").trim();
  if (name === "") return own;
  return own === "" || own.toLowerCase() === name.toLowerCase() ? `${name}:` : `${name}: ${own}`;
}
