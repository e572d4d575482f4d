import { alerts } from "../features/alerts/simulation.js";
import { digest } from "../features/digest/simulation.js";
import { helpDesk } from "../features/helpdesk/simulation.js";
import { knowledge } from "../features/knowledge/simulation.js";
import { mirror } from "../features/mirror/simulation.js";
import { reminders } from "../features/reminders/simulation.js";
import { server } from "../features/server/simulation.js";
import { webSearch } from "../features/web-search/simulation.js";
import { answers } from "./checks/answers.js";
import { caps } from "./checks/caps.js";
import { erasure } from "./checks/erasure.js";
import { spoilers } from "./checks/spoilers.js";
import { visibility } from "./checks/visibility.js";
import type { Part } from "./part.js";
import { talk } from "./talk.js";
import { trouble } from "./trouble.js";

/** A seed draws other histories whenever an action is added here, or changed. */
export const PARTS: readonly Part[] = [
  talk,
  trouble,
  answers,
  erasure,
  visibility,
  caps,
  spoilers,
  alerts,
  digest,
  helpDesk,
  knowledge,
  mirror,
  reminders,
  server,
  webSearch,
];
