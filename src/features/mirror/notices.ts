import { LANGUAGE_NAMES, type Locale } from "../../base/locale/catalogue.js";
import { code } from "../../base/text/markdown.js";
import { titleOfPlatform } from "../../config/platform-names.js";
import type { Tables } from "../../store/store.js";
import { MirroredMessages } from "./messages-table.js";
import { keyOf, Mirrors, type Side } from "./table.js";
import { MIRROR } from "./texts.js";

export const NAME_LENGTH = 120;

type Words = (texts: (typeof MIRROR)["en"]) => string;

/** Queues a notice for a channel. There is one for each `occasion`, however often it is asked for. */
export function notify(tables: Tables, to: Side, occasion: string, words: Words, now: number): Promise<void> {
  const { place, locale } = to;
  const content = { locale, text: "", files: [], shown: words(MIRROR[locale]) };
  return tables.of(MirroredMessages).add(`${keyOf(to)}:mirror:${occasion}`, place, content, now);
}

/** Tells a channel that messages of the others are missing, once for each `occasion`. */
export async function tellOfGap(
  tables: Tables,
  target: string,
  occasion: number,
  now: number,
): Promise<void> {
  const [mirror] = await tables.of(Mirrors).list(target);
  if (mirror) await notify(tables, mirror.here, `missed:${occasion}`, (texts) => texts.missed, now);
}

export function describe(sides: readonly Side[], reader: Locale): string {
  const described = sides.map(
    ({ place, name, locale }) =>
      `${code(name, NAME_LENGTH)} (${titleOfPlatform(place.platform, reader)}, ${LANGUAGE_NAMES[locale]})`,
  );
  return described.join(MIRROR[reader].comma);
}
