import { unescape as percentDecode } from "node:querystring";
import { printable } from "../../base/text/clip.js";
import type { Variables } from "../../config/environment.js";

/** A shorter one, such as a local server's dummy key, would blot out ordinary words. */
const SHORTEST_SECRET = 8;

/**
 * Makes a finding fit to print and to paste into a bug report. Ours hold no secrets, but they quote
 * drivers, servers and the operator's own code.
 */
export function redactor(variables: Variables): (text: string) => string {
  const secrets = Object.entries(variables)
    .flatMap(([name, value]) => {
      if (/(TOKEN|KEY|SECRET|PASSWORD)$/i.test(name)) return [value.replace(/^Bot\s+/i, "")];
      const password = URL.canParse(value) ? new URL(value).password : "";
      return [password, percentDecode(password)];
    })
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (text) => printable(secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text));
}
