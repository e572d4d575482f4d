// A paragraph of Word is a series of runs, each of one look.

import { runsOf } from "../base/runs.js";
import { struck, subscript, superscript, tick } from "./notation.js";
import { fromSymbolFont } from "./symbols.js";
import { isOn } from "./word-styles.js";
import { childOf, childrenOf, settingOf, type XmlElement } from "./xml.js";

export interface Look {
  isHidden?: boolean;
  isStruck?: boolean;
  position?: string | undefined;
  font?: string | undefined;
}

export interface Run {
  text: string;
  look: Look;
}

/** @param properties the run's own, then those of its styles */
export function lookOf(properties: readonly (XmlElement | undefined)[]): Look {
  return {
    isHidden: isOn("vanish", ...properties),
    isStruck: isOn("strike", ...properties) || isOn("dstrike", ...properties),
    position: properties.map((each) => settingOf(each, "vertAlign")).find(Boolean),
    font: childOf(properties[0], "rFonts")?.attribs.ascii,
  };
}

/** The text of an element that stands for characters, or undefined if it is of another kind. */
export function charactersOf(element: XmlElement, { font }: Look): string | undefined {
  switch (element.name) {
    case "t":
      return fromSymbolFont(element.text.replace(/\s+/g, " "), font);
    case "sym": {
      const { char = "", font: symbolFont } = element.attribs;
      return fromSymbolFont(String.fromCharCode(Number.parseInt(char, 16) || 0x20), symbolFont);
    }
    case "tab":
    case "ptab":
      return "\t";
    case "br":
    case "cr":
      return "\n";
    case "noBreakHyphen":
      return "-";
    case "checkBox":
      return ` ${tick(isOn(childOf(element, "checked") ? "checked" : "default", element))} `;
    case "ddList": {
      const chosen = Number(settingOf(element, "result") ?? settingOf(element, "default") ?? 0);
      return childrenOf(element, "listEntry")[chosen]?.attribs.val ?? "";
    }
    default:
      return undefined;
  }
}

export function runsToText(runs: readonly Run[]): string {
  // Word cuts runs anywhere, even between the - and the 4 of a power.
  const merged = runsOf(
    runs,
    ({ look }, previous) =>
      look.position === previous.look.position && !look.isStruck === !previous.look.isStruck,
  ).map((alike) => ({ look: alike[0].look, text: alike.map(({ text }) => text).join("") }));
  const marked = merged.map(({ text, look: { position, isStruck } }) =>
    text.replace(/\S(?:.*\S)?/g, (words) => {
      const placed =
        position === "superscript" ? superscript(words) : position === "subscript" ? subscript(words) : words;
      return isStruck ? struck(placed) : placed;
    }),
  );
  // Tabs may set out a table, in which each one counts. Where a line has no others, the first only indent it.
  const lines = marked
    .join("")
    .replaceAll("~~~~", "")
    .split("\n")
    .map((line) => {
      const text = line.trimEnd().replace(/\s+/g, (gap) => gap.replace(/[^\t]/g, "") || " ");
      return /\S\t/.test(text) ? text.replace(/^ /, "") : text.trimStart();
    });
  return lines.filter((line) => line !== "").join("\n");
}
