import type { Platform } from "../platform.js";

export function createFeishuPlatform(_options: object): Platform {
  throw new Error("This adapter is not written yet.");
}
