import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { messageOf, SetupError } from "../../base/errors.js";
import { editEnvFile } from "../../config/env-file.js";
import { readTextFile, type Variables } from "../../config/environment.js";
import { cliTexts } from "../texts.js";

const HEADING = "# liaobot's settings. Keep this file private. .env.example lists the others.\n";
const PRIVATE_AND_NEW = { mode: 0o600, flag: "wx", flush: true };

/** Replaces the file in one step. Returns the path of the earlier file's copy, if there was one. */
export function saveSettings(path: string, values: Variables): string | undefined {
  const earlier = readTextFile(path);
  // A link stays a link.
  const target = earlier === undefined ? path : realpathSync(path);
  const draft = `${target}.${randomUUID()}`;
  try {
    const backup = earlier === undefined ? undefined : backUp(path);
    writeFileSync(draft, editEnvFile(earlier ?? HEADING, values), PRIVATE_AND_NEW);
    renameSync(draft, target);
    return backup;
  } catch (error) {
    rmSync(draft, { force: true });
    throw new SetupError(cliTexts().notSaved(path, messageOf(error)), 1);
  }
}

function backUp(path: string): string {
  let backup = `${path}.backup`;
  for (let count = 2; existsSync(backup); count++) backup = `${path}.backup-${count}`;
  writeFileSync(backup, readFileSync(path), PRIVATE_AND_NEW);
  return backup;
}
