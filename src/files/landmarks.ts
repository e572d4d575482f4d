// Marks that a reader of Markdown or HTML leaves in its text, for knowledge/documents/outline.ts to take out.
// They are among the code points that Unicode keeps for a program's own use.

export const RESERVED: RegExp = /[\uFDD0-\uFDEF]/g;
export const WARNING_START = "\uFDD2";
export const WARNING_END = "\uFDD3";
export const LANDMARK: RegExp = /\uFDD0([^\uFDD0\uFDD1]*)\uFDD1|[\uFDD0-\uFDEF]/g;

const MAX_ANCHOR_LENGTH = 200;
const WARNING_KIND = /(?:^|[\s"'_-])(?:warn(?:ing)?|danger|caution|deprecated)(?:$|[\s"'])/i;
const WARNING_WORDS =
  /^[^\p{L}\p{N}]{0,20}(?:[⚠🚨]|(?:warning|danger|caution|deprecat(?:ed|ion)|obsolete)\b|警告|危[险險]|(?:this|the)\s[^.\n]{0,60}\b(?:(?:is|are|been)(?: now)? deprecated|no longer (?:maintained|supported))|(?:[本此该該][^。\n]{0,20})?(?:已[经經被]?)?(?:[废廢][弃棄]|[弃棄]用|[过過][时時]|(?:不再|停止)[维維][护護])|已移除)/iu;

/** Stands in a heading's line. */
export function anchorMark(id: string): string {
  return id === "" || id.length > MAX_ANCHOR_LENGTH || /\s/.test(id) ? "" : `\uFDD0${id}\uFDD1`;
}

/** Whether a box of this type or class is a warning, and no tip or note. */
export function isWarningKind(kind: string): boolean {
  return WARNING_KIND.test(kind);
}

/** Whether a quotation that starts so is a warning. */
export function startsAsWarning(text: string): boolean {
  return WARNING_WORDS.test(text);
}
