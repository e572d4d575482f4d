import type { Feature } from "../../conversation/feature.js";
import { history } from "./history.js";
import { reset } from "./reset.js";
import { stop } from "./stop.js";
import { trace } from "./trace.js";

export const controls: Feature = { commands: [reset, history, trace, stop] };
