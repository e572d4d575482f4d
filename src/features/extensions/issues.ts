import { z } from "zod";
import { operatorCatalogue } from "../../base/locale/operator.js";

/** Options for a parse whose issues the operator reads. Zod's global language would also reach the model. */
export const inOperatorsLanguage = operatorCatalogue({
  en: { error: z.locales.en().localeError },
  "zh-CN": { error: z.locales.zhCN().localeError },
  "zh-TW": { error: z.locales.zhTW().localeError },
});
