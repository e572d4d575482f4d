import { accessSync, constants } from "node:fs";
import { dirname, resolve } from "node:path";
import { SetupError } from "../../base/errors.js";
import { shellLocale } from "../../base/locale/catalogue.js";
import { readEnvironment, type Variables } from "../../config/environment.js";
import { inspectConfig } from "../../config/load.js";
import { PLATFORMS, platformCheck, tokenName } from "./checks.js";
import { chooseModel } from "./choose-model.js";
import { Interview } from "./interview.js";
import type { Prompts } from "./prompts.js";
import { saveSettings } from "./save.js";
import { SETUP } from "./texts.js";

interface GuideOptions {
  thenStarts: boolean;
  path?: string;
  processVariables?: NodeJS.ProcessEnv;
}

const LANGUAGES = { en: "English", "zh-CN": "简体中文", "zh-TW": "繁體中文" };

/** Asks, checks, and only then writes. Resolves to whether the settings are now free of faults. */
export async function guideSetup(
  prompts: Prompts,
  { thenStarts, path = ".env", processVariables = process.env }: GuideOptions,
): Promise<boolean> {
  const { variables } = readEnvironment(path, processVariables);
  requireWritable(dirname(resolve(path)));
  const texts = SETUP[await prompts.choose("Language / 语言 / 語言", LANGUAGES, shellLocale(variables))];
  const interview = new Interview(prompts, texts, variables, processVariables);
  const invitations = await choosePlatforms(interview);
  await chooseModel(interview);

  const changes = changesOf(interview);
  if (Object.keys(changes).length === 0) prompts.tell("ok", texts.unchanged);
  else {
    const backup = saveSettings(path, changes);
    prompts.tell("ok", texts.saved(resolve(path)));
    if (backup) prompts.tell("note", texts.backedUp(backup));
  }

  const after = readEnvironment(path, processVariables);
  for (const [name, value] of Object.entries(changes)) {
    if ((after.variables[name] ?? "") !== value) prompts.tell("warning", texts.overridden(name));
  }
  for (const invitation of invitations) prompts.tell("note", invitation);
  const { faults } = inspectConfig(after, ["platform", "model"]);
  // A start names the faults itself.
  if (faults.length === 0) prompts.tell("ok", thenStarts ? texts.starting : texts.done);
  else if (!thenStarts) prompts.tell("failure", [texts.faultsRemain, ...faults].join("\n"));
  return faults.length === 0;
}

/** Known before the first question, so that no answer is given in vain. */
function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new SetupError(`.env cannot be written in ${folder}. Run this in a folder of your own.`, 1);
  }
}

/** Resolves to an invitation for each platform. */
async function choosePlatforms(interview: Interview): Promise<string[]> {
  const { prompts, texts, before } = interview;
  const present = PLATFORMS.filter((platform) => before[tokenName(platform)]);
  const labels = { Discord: "Discord", Telegram: "Telegram", both: texts.both };
  const choice = await prompts.choose(
    texts.platform,
    labels,
    present.length > 1 ? "both" : (present[0] ?? "Discord"),
  );

  const invitations: string[] = [];
  for (const platform of choice === "both" ? PLATFORMS : [choice]) {
    const name = tokenName(platform);
    let invitation = texts.inviteLater(platform);
    prompts.tell("note", texts.whereToken[platform]);
    await interview.askUntilChecked(
      platform,
      () =>
        interview.ask(name, {
          message: texts.token(platform),
          invalid: texts.badSecret,
          fallback: interview.variables[name],
          isSecret: true,
        }),
      () =>
        platformCheck(interview.config, platform, (url) => {
          invitation = `${texts.invite[platform]}\n${url}`;
        }),
    );
    invitations.push(invitation);
  }
  return invitations;
}

/** A secret that the operator keeps in the environment is not copied to the file. */
function changesOf({ answers, before }: Interview): Variables {
  return Object.fromEntries(
    Object.entries(answers).filter(([name, value]) => value !== (before[name] ?? "")),
  );
}
