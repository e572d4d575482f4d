import type { Feature } from "../../conversation/feature.js";
import { addDurationToDatetime } from "./add-duration-to-datetime.js";
import { getCurrentDatetime } from "./get-current-datetime.js";

export const dates: Feature = { tools: () => [addDurationToDatetime, getCurrentDatetime] };
