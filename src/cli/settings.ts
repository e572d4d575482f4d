import { type Locale, shellLocale } from "../base/locale/catalogue.js";
import { setOperatorLocale } from "../base/locale/operator.js";
import { readEnvironment, type Variables } from "../config/environment.js";
import { loadConfig, type Need } from "../config/load.js";
import { type Config, configSchema } from "../config/schema.js";

export interface LoadedSettings {
  config: Config;
  variables: Variables;
}

export function readSettings(needs: readonly Need[]): LoadedSettings {
  const environment = readEnvironment();
  const { config, warnings } = loadConfig(environment, needs);
  for (const warning of warnings) process.stderr.write(`liaobot: ${warning}\n`);
  return { config, variables: environment.variables };
}

/** BOT_LANGUAGE if it is set, and otherwise the shell's. */
export function adoptOperatorLocale(): void {
  const localeOf = (variables: NodeJS.ProcessEnv): Locale => {
    const { data: chosen = "auto" } = configSchema.shape.BOT_LANGUAGE.safeParse(variables.BOT_LANGUAGE);
    return chosen === "auto" ? shellLocale(variables) : chosen;
  };
  // First without .env, for the error if that cannot be read.
  setOperatorLocale(localeOf(process.env));
  setOperatorLocale(localeOf(readEnvironment().variables));
}

export function isOnTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}
