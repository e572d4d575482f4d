import type { Feature } from "../../conversation/feature.js";

export const digest: Feature = { name: "digest" };
