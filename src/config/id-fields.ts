// The settings that list members, roles and places.
import { fieldTexts } from "./field-texts.js";
import { type Field, listOf, readDollars } from "./fields.js";

const NUMERIC_ID = /^-?\d+$/;

/** Reads an entry of an IdList. Only an id that is not a number needs its platform. */
export function readId(text: string, bare = NUMERIC_ID): string | undefined {
  const entry = text.normalize("NFKC");
  if (bare.test(entry)) return entry;
  const [, prefix, id = ""] = /^([a-z]{1,16})\s*:\s*([\w/-]{1,128})$/i.exec(entry) ?? [];
  const platform = prefix?.toLowerCase();
  // These two number everything, so anything else is a name, which would match nobody.
  const isValid = platform === "discord" || platform === "telegram" ? bare.test(id) : platform !== undefined;
  return isValid ? `${platform}:${id}` : undefined;
}

function readWholePlatform(text: string): string | undefined {
  const entry = text.normalize("NFKC").toLowerCase();
  return /^[a-z]{1,16}:\*$/.test(entry) ? entry : undefined;
}

/** Each names one member. */
export const memberIds: Field<string[]> = listOf(
  () => fieldTexts().ids,
  (item) => readId(item),
);

export const ids: Field<string[]> = listOf(
  () => fieldTexts().ids,
  (item) => readId(item) ?? readWholePlatform(item),
);

export const channelIds: Field<string[]> = listOf(
  () => fieldTexts().channelIds(fieldTexts().ids),
  (item) => readId(item, /^(-?\d+|-\d+\/\d+)$/) ?? readWholePlatform(item),
);

export const dollarsById: Field<{ id: string; dollars: number }[]> = listOf(
  () => fieldTexts().dollarsById,
  (item) => {
    const [who = "", amount = "", ...more] = item.split(/\s*[=＝]\s*/);
    const [id, dollars] = [readId(who), readDollars(amount)];
    return id === undefined || dollars === undefined || more.length > 0 ? undefined : { id, dollars };
  },
);
