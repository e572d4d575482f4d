import { inEveryLocale, type Localized } from "../../base/locale/catalogue.js";
import type { OptionSpec } from "../../platforms/command.js";

/** An option whose description is in a catalogue, under `options` and its name. */
export function option<Name extends string>(
  texts: Localized<{ options: Record<NoInfer<Name>, string> }>,
  name: Name,
  [simplified, traditional]: readonly [simplified: string, traditional: string],
  more: Partial<OptionSpec> = {},
): OptionSpec & Required<Pick<OptionSpec, "typedAs">> {
  const description = inEveryLocale(texts, ({ options }) => options[name]);
  return { ...more, name, typedAs: { "zh-CN": simplified, "zh-TW": traditional }, description };
}

/** @param pick gives each choice's label, by its value */
export function choicesOf<Texts>(
  texts: Localized<Texts>,
  pick: (texts: Texts) => Record<string, string>,
): OptionSpec["choices"] {
  return Object.keys(pick(texts.en)).map((value) => ({
    value,
    label: inEveryLocale(texts, (inLocale) => pick(inLocale)[value] ?? value),
  }));
}
