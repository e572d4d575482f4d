import { messageOf } from "../../base/errors.js";
import { readAddress } from "../../knowledge/sources/address.js";
import { add } from "../knowledge/commands.js";
import { sourceTexts } from "../knowledge/texts.js";
import type { LoadedSettings } from "../settings.js";
import type { Prompts } from "./prompts.js";

/** Empty if the operator wants none. */
export function askForDocs(prompts: Prompts): Promise<string> {
  const { offer, badAddress } = sourceTexts();
  return prompts.ask({
    message: offer,
    faultOf: (answer) => (answer === "" || readAddress(answer) ? undefined : badAddress),
  });
}

/** A source that fails does not fail the set-up. */
export async function addDocs(prompts: Prompts, settings: LoadedSettings, address: string): Promise<void> {
  const exitCode = await add(settings, address, {}).catch((error: unknown) =>
    prompts.tell("failure", messageOf(error)),
  );
  if (exitCode !== 0) prompts.tell("note", sourceTexts().addLater);
}
