import type { Feature } from "../../conversation/feature.js";
import { forget } from "./forget.js";
import { usage } from "./usage.js";

export const account: Feature = { commands: [usage, forget] };
