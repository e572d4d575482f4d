import type { Feature } from "../../conversation/feature.js";

export const server: Feature = { name: "server" };
