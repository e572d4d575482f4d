import { readEnvironment, type Variables } from "../config/environment.js";
import { loadConfig, type Need } from "../config/load.js";
import type { Config } from "../config/schema.js";

export function readSettings(needs: readonly Need[]): { config: Config; variables: Variables } {
  const environment = readEnvironment();
  const { config, warnings } = loadConfig(environment, needs);
  for (const warning of warnings) process.stderr.write(`liaobot: ${warning}\n`);
  return { config, variables: environment.variables };
}

export function isOnTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}
