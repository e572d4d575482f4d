import type { Feature } from "../conversation/feature.js";
import { access } from "./access/feature.js";
import { alerts } from "./alerts/feature.js";
import { calculator } from "./calculator/feature.js";
import { calendar } from "./calendar/feature.js";
import { dates } from "./dates/feature.js";
import { digest } from "./digest/feature.js";
import { extensions } from "./extensions/feature.js";
import { facts } from "./facts/feature.js";
import { forget } from "./forget/feature.js";
import { help } from "./help/feature.js";
import { helpDesk } from "./helpdesk/feature.js";
import { history } from "./history/feature.js";
import { knowledge } from "./knowledge/feature.js";
import { links } from "./links/feature.js";
import { mirror } from "./mirror/feature.js";
import { modelChoice } from "./model-choice/feature.js";
import { moderation } from "./moderation/feature.js";
import { recall } from "./recall/feature.js";
import { reminders } from "./reminders/feature.js";
import { reset } from "./reset/feature.js";
import { server } from "./server/feature.js";
import { settings } from "./settings/feature.js";
import { stop } from "./stop/feature.js";
import { tasks } from "./tasks/feature.js";
import { trace } from "./trace/feature.js";
import { translate } from "./translate/feature.js";
import { undoing } from "./undo/feature.js";
import { upgrade } from "./upgrade/feature.js";
import { usage } from "./usage/feature.js";
import { weather } from "./weather/feature.js";
import { webSearch } from "./web-search/feature.js";
import { wordFilter } from "./word-filter/feature.js";

/** Commands are listed in this order. Any line can go, and the rest still works. */
export const FEATURES: readonly Feature[] = [
  help,
  reset,
  history,
  trace,
  stop,
  undoing,
  settings,
  server,
  reminders,
  facts,
  usage,
  forget,
  moderation,
  modelChoice,
  tasks,
  translate,
  mirror,
  digest,
  helpDesk,
  access,
  calculator,
  dates,
  calendar,
  weather,
  recall,
  knowledge,
  webSearch,
  links,
  extensions,
  wordFilter,
  alerts,
  upgrade,
];
