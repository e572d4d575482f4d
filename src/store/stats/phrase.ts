import type { RawBuilder } from "kysely";
import { hanVariants } from "../../search/chinese.js";
import { escapeKey, escapeLike } from "../escape.js";
import { sql } from "../library.js";

/** Each costs the database a few passes over a text, and a few already rule out nearly every row. */
const MAX_SPELLED_OUT = 4;

/** The marks that a Chinese keyboard types at full width. */
const WIDTHS = ["?？", "!！", ",，", ":：", ";；", "(（", ")）", "~～"];

/** Something typed, to be found whatever its case, its Chinese script and the width of its punctuation. */
export class Phrase {
  /** For each character, the ways to write it. */
  readonly #spellings: string[][];
  readonly #pattern: RegExp;

  constructor(typed: string) {
    this.#spellings = [...typed].map(spellingsOf);
    const escaped = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
    this.#pattern = new RegExp(
      this.#spellings.map((ways) => `[${ways.map(escaped).join("")}]`).join(""),
      "iu",
    );
  }

  isIn(text: string | undefined): boolean {
    return text !== undefined && this.#pattern.test(text);
  }

  /**
   * Holds for all stored JSON that has the phrase in one of its strings, and for some that has not, so check
   * what it finds with `isIn`. LIKE, which is all that both databases have, takes one spelling at a time.
   */
  mayBeIn(json: RawBuilder<unknown>): RawBuilder<boolean> {
    const outline = this.#spellings.map(([only = "", ...others]) =>
      others.length > 0 ? "_" : escapeLike(escapeKey(only)),
    );
    const choices = this.#spellings
      .flatMap((ways, at) => (ways.length > 1 ? [{ ways, at }] : []))
      .sort((a, b) => a.ways.length - b.ways.length)
      .slice(0, MAX_SPELLED_OUT)
      .map(({ ways, at }) => ways.map((way) => like(json, outline.with(at, escapeLike(way)).join(""))))
      .map((likes) => sql`(${sql.join(likes, sql` or `)})`);
    // One pass for the characters that have one spelling rules out most rows soonest.
    const saysNothing = choices.length > 0 && outline.every((part) => part === "_");
    return sql`(${sql.join(saysNothing ? choices : [like(json, outline.join("")), ...choices], sql` and `)})`;
  }
}

/** The databases agree on the case of ASCII letters only, so other letters are spelled out too. */
function spellingsOf(character: string): string[] {
  const widths = WIDTHS.find((pair) => pair.includes(character));
  if (widths) return [...widths];
  if (character < "\x80") return [character];
  if (/\p{Script=Han}/u.test(character)) return hanVariants(character);
  const cases = [character, character.toLowerCase(), character.toUpperCase()];
  return [...new Set(cases)].filter((way) => [...way].length === 1);
}

function like(text: RawBuilder<unknown>, part: string): RawBuilder<boolean> {
  const pattern = `%${part}%`;
  // Lowering is half the work of a search.
  if (!/[a-z]/i.test(part)) return sql`${text} like ${pattern} escape '!'`;
  return sql`lower(${text}) like lower(${pattern}) escape '!'`;
}
