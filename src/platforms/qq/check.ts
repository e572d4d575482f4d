import type { Finding } from "../../base/errors.js";

export function checkQq(_options: object): Promise<{ findings: Finding[] }> {
  throw new Error("This adapter is not written yet.");
}
