import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { setOperatorLocale } from "../../../src/base/locale/operator.js";
import { sourceTexts } from "../../../src/cli/knowledge/texts.js";
import { guideSetup } from "../../../src/cli/setup/guide.js";
import type { Prompts } from "../../../src/cli/setup/prompts.js";
import { SETUP } from "../../../src/cli/setup/texts.js";
import { readEnvironment } from "../../../src/config/environment.js";
import { setStage } from "../../support/stage.js";

export const ENTER = "";
/** They have a test of their own, and the others need not answer them. */
const LAST_QUESTIONS = Object.values(SETUP).flatMap(({ timeZone, operatorId }) => [timeZone, operatorId]);

/** An operator who gives these answers in turn, and presses Ctrl-C when they run out. */
export function operator(answers: string[]) {
  const screen: string[] = [];
  const next = () => {
    const answer = answers.shift();
    if (answer === undefined) throw new Error(`Ctrl-C after:\n${screen.join("\n")}`);
    return answer;
  };
  const prompts: Prompts = {
    async choose(message, labels, initial) {
      screen.push(message, ...Object.values<string>(labels));
      // The last question has a test of its own, and the others need not answer it.
      const isSkipped = "off" in labels && answers.length === 0;
      const choice = isSkipped ? initial : next() || initial;
      expect(Object.keys(labels)).toContain(choice);
      return choice as typeof initial;
    },
    async ask({ message, fallback = "", isSecret, faultOf }) {
      for (;;) {
        screen.push(message);
        const isSkipped = answers.length === 0 && [...LAST_QUESTIONS, sourceTexts().offer].includes(message);
        const answer = isSkipped ? fallback : next() || fallback;
        const fault = faultOf(answer);
        screen.push(isSecret ? "***" : answer, fault ?? "");
        if (!fault) return answer;
      }
    },
    wait: (_, work) => work,
    tell: (_, message) => void screen.push(message),
  };
  return { prompts, screen };
}

export async function setUp() {
  onTestFinished(() => setOperatorLocale("en"));
  const { cwd, discord, claude } = await setStage();
  const path = join(cwd, ".env");
  const run = async (answers: string[], shell = {}) => {
    const { prompts, screen } = operator(answers);
    const processVariables = { DISCORD_API_URL: discord.url, ANTHROPIC_BASE_URL: claude.url, ...shell };
    const isReady = await guideSetup(prompts, { thenStarts: false, path, processVariables });
    expect(answers).toEqual([]);
    return { isReady, screen: screen.join("\n"), saved: readEnvironment(path, {}).variables };
  };
  return { cwd, path, discord, claude, run };
}
