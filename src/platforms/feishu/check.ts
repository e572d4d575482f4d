import type { Finding } from "../../base/errors.js";

export function checkFeishu(_options: object): Promise<{ findings: Finding[] }> {
  throw new Error("This adapter is not written yet.");
}
