import { type Check, type Finding, failure, messageOf, ok, warning } from "../../base/errors.js";
import { abortable, withDeadline } from "../../base/flow/async.js";
import { checkProxy } from "../../base/net/check.js";
import { networkOf } from "../../base/net/network.js";
import { SECOND } from "../../base/time/clock.js";
import type { Variables } from "../../config/environment.js";
import type { Inspection } from "../../config/load.js";
import { helperModels, mainModelId, modelIds, modelSettings } from "../../config/models.js";
import { platformTitle } from "../../config/platform-names.js";
import { lacksKey, providerSettings } from "../../config/providers.js";
import { credentialFault } from "../../config/review-credentials.js";
import { isModelUnnamed } from "../../config/review-models.js";
import { type Config, CREDENTIALS } from "../../config/schema.js";
import { checksOf } from "../../conversation/hooks.js";
import { FEATURES } from "../../features/list.js";
import { checkModel } from "../../models/check/check.js";
import { type ModelSettings, splitId } from "../../models/settings.js";
import { configuredPlatforms, type PlatformEntry } from "../../platforms/table.js";
import { cliTexts } from "../texts.js";

/** Above every check's own timeouts, whose messages say more. */
const LIMIT_MS = 40 * SECOND;

/** Never rejects, and never takes longer than the limit. */
export async function runCheck(check: Check, wrong: readonly string[]): Promise<Finding[]> {
  const { limitMs = LIMIT_MS } = check;
  const blocking = wrong.filter((name) => check.dependsOn.includes(name)).join(", ");
  if (blocking) return [warning(cliTexts().notChecked, cliTexts().correctFirst(blocking))];
  return withDeadline(limitMs, undefined, (signal) =>
    abortable(check.run(), signal).catch((error: unknown) => {
      const detail = signal.aborted ? cliTexts().noAnswer(limitMs / SECOND) : messageOf(error);
      return [failure(detail, cliTexts().checkAndRetry(check.dependsOn.join(", ")))];
    }),
  );
}

export function settingFindings({ faults, warnings }: Inspection): Finding[] {
  const findings = [
    ...faults.map((detail): Finding => ({ status: "failure", detail })),
    ...warnings.map((detail): Finding => ({ status: "warning", detail })),
  ];
  return findings.length > 0 ? findings : [ok(cliTexts().settingsValid)];
}

/** None of them logs in to a gateway, polls or takes a lock, so they can run beside the bot. */
export function checksFor(config: Config, variables: Variables): Check[] {
  return [
    storageCheck(config),
    proxyCheck(config),
    ...configuredPlatforms(variables).map((platform) => platformCheck(config, variables, platform)),
    ...modelsToCheck(config, variables).map((id) => modelCheck(config, id)),
    ...helpersToCheck(config).map(({ id }) => modelCheck(config, id)),
    ...checksOf(FEATURES, config, variables),
  ];
}

export function platformCheck(
  config: Config,
  variables: Variables,
  platform: PlatformEntry,
  onInvite?: (url: string) => void,
): Check {
  const { name, address } = platform;
  return {
    title: platformTitle(name),
    dependsOn: [...CREDENTIALS[name], address, ...(name === "QQ" ? ["QQ_TOKEN_URL"] : []), "HTTPS_PROXY"],
    async run(): Promise<Finding[]> {
      const fault = credentialFault(name, variables);
      if (fault) return [{ status: "failure", detail: fault.message }];
      const { findings, inviteUrl } = await platform.check(config, await networkOf(config));
      if (inviteUrl) onInvite?.(inviteUrl);
      return findings;
    },
  };
}

/** Without a name, a key or an address the settings have already failed, and there is nobody to ask. */
export function modelsToCheck(config: Config, variables: Variables): string[] {
  return modelIds(config).filter((id) => {
    const { provider } = splitId(id);
    const access = config.providers.get(provider);
    if (id === mainModelId(config) && isModelUnnamed(config, variables)) return false;
    return access && !lacksKey(provider, access);
  });
}

/** The embedding and speech models that have an address and a key. */
export function helpersToCheck(config: Config): ReturnType<typeof helperModels> {
  return helperModels(config).filter(({ id }) => {
    const { provider } = splitId(id);
    const access = config.providers.get(provider);
    return access && access.protocol !== "anthropic" && !lacksKey(provider, access);
  });
}

/** The settings with which chat would reach the model. */
export async function reachModel(config: Config, id: string): Promise<ModelSettings> {
  return modelSettings(config, id, (await networkOf(config)).fetch);
}

export function modelCheck(config: Config, id: string): Check {
  return {
    title: cliTexts().model(id),
    dependsOn: ["MODEL_PROVIDER", ...providerSettings(splitId(id).provider), "HTTPS_PROXY"],
    async run(): Promise<Finding[]> {
      const settings = await reachModel(config, id);
      if (id !== config.TRANSCRIBE_MODEL) return [await checkModel(settings)];
      const { checkSpeechModel } = await import("../../models/check/transcription.js");
      return [await checkSpeechModel(settings)];
    },
  };
}

function storageCheck(config: Config): Check {
  return {
    title: cliTexts().storage,
    dependsOn: ["DATA_DIR", "DATABASE_URL"],
    run: async () => (await import("../../store/check.js")).checkStorage(config),
  };
}

function proxyCheck(config: Config): Check {
  const urlName = configuredPlatforms(config)[0]?.address ?? "DISCORD_API_URL";
  const targetUrl = new URL(config[urlName]).origin;
  return {
    title: cliTexts().proxy,
    dependsOn: ["HTTPS_PROXY", urlName],
    run: async () => [await checkProxy(config, targetUrl)],
  };
}
