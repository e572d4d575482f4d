import { accessSync, constants } from "node:fs";
import { dirname, resolve } from "node:path";
import { SetupError } from "../../base/errors.js";
import { LANGUAGE_NAMES } from "../../base/locale/catalogue.js";
import { operatorLocale, setOperatorLocale } from "../../base/locale/operator.js";
import { type Environment, readEnvironment, type Variables } from "../../config/environment.js";
import { inspectConfig } from "../../config/load.js";
import { cliTexts } from "../texts.js";
import { addDocs, askForDocs } from "./choose-docs.js";
import { chooseModel } from "./choose-model.js";
import { chooseOperator, chooseTimeZone, stateBudgets } from "./choose-operator.js";
import { choosePlatforms } from "./choose-platforms.js";
import { Interview } from "./interview.js";
import type { Prompts } from "./prompts.js";
import { saveSettings } from "./save.js";
import { SETUP } from "./texts.js";

interface GuideOptions {
  thenStarts: boolean;
  path?: string;
  processVariables?: NodeJS.ProcessEnv;
}

/** Asks, checks, and only then writes. Resolves to whether the settings are now free of faults. */
export async function guideSetup(
  prompts: Prompts,
  { thenStarts, path = ".env", processVariables = process.env }: GuideOptions,
): Promise<boolean> {
  const environment = readEnvironment(path, processVariables);
  const { variables } = environment;
  requireWritable(dirname(resolve(path)));
  const locale = await prompts.choose("Language / 语言 / 語言", LANGUAGE_NAMES, operatorLocale());
  setOperatorLocale(locale);
  const texts = SETUP[locale];
  const interview = new Interview(prompts, texts, variables, processVariables);
  const nextSteps = await choosePlatforms(interview);
  await chooseModel(interview);
  await offerLinks(interview);
  await chooseTimeZone(interview, isNewInstallation(environment));
  await chooseOperator(interview);
  const docs = await askForDocs(prompts);
  if (!interview.config.ALLOWED_GUILDS.length) prompts.tell("note", texts.whoIsServed);
  stateBudgets(interview);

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
  const { faults, config } = inspectConfig(after, ["platform", "model"]);
  if (docs) await addDocs(prompts, { config, variables: after.variables }, docs);
  for (const step of nextSteps) prompts.tell("note", step);
  // A start names the faults itself.
  if (faults.length === 0) prompts.tell("ok", thenStarts ? texts.starting : texts.done);
  else if (!thenStarts) prompts.tell("failure", [texts.faultsRemain, ...faults].join("\n"));
  return faults.length === 0;
}

/** One that may have run before, even from the environment alone, keeps the defaults that it had. */
function isNewInstallation(environment: Environment): boolean {
  const hasSettings = environment.inFile.some((name) => environment.variables[name]);
  return !hasSettings && inspectConfig(environment, ["platform", "model"]).isIncomplete;
}

/** Known before the first question, so that no answer is given in vain. */
function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new SetupError(cliTexts().folderNotWritable(folder), 1);
  }
}

async function offerLinks(interview: Interview): Promise<void> {
  const { prompts, texts, config } = interview;
  const present = config.READ_LINKS ? "on" : "off";
  const choice = await prompts.choose(texts.readLinks, texts.linkChoices, present);
  if (choice !== present) interview.set("READ_LINKS", choice);
}

/** A secret that the operator keeps in the environment is not copied to the file. */
function changesOf({ answers, before }: Interview): Variables {
  return Object.fromEntries(
    Object.entries(answers).filter(([name, value]) => value !== (before[name] ?? "")),
  );
}
