import { SetupError } from "../base/errors.js";
import { isOnTerminal } from "./settings.js";
import { guideSetup } from "./setup/guide.js";
import { terminalPrompts } from "./setup/prompts.js";
import { cliTexts } from "./texts.js";

export async function init(): Promise<number> {
  if (!isOnTerminal()) {
    throw new SetupError(cliTexts().needsTerminal);
  }
  return (await guideSetup(terminalPrompts, { thenStarts: false })) ? 0 : 2;
}

/** For `liaobot start`, which reads the settings afterwards whatever the answer. */
export async function offerInit(): Promise<void> {
  const answer = await terminalPrompts.choose(
    "Settings are missing. Set them up now? / 缺少设置，现在开始设置吗？",
    { yes: "Yes / 是", no: "No / 否" },
    "yes",
  );
  if (answer === "yes") await guideSetup(terminalPrompts, { thenStarts: true });
}
