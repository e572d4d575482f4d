import * as clack from "@clack/prompts";
import { SECOND } from "../../base/time/clock.js";
import type { Tally } from "../../knowledge/sources/intake.js";
import { sourceTexts } from "./texts.js";

const STEPS = 100;
const LINE_EVERY_MS = 5 * SECOND;

export interface Progress {
  update(tally: Tally): void;
  end(): void;
}

/** A bar on a terminal, and otherwise a line now and then. Both go to standard error. */
export function showProgress(name: string): Progress {
  const texts = sourceTexts();
  let latest = texts.reading(name);
  const describe = ({ done, total }: Tally): string =>
    `${texts.reading(name)} ${done}/${Math.max(done, total)}`;
  if (!process.stderr.isTTY) {
    const timer = setInterval(() => process.stderr.write(`${latest}\n`), LINE_EVERY_MS);
    return {
      update(tally): void {
        latest = describe(tally);
      },
      end: () => clearInterval(timer),
    };
  }
  const onCancel = (): never => process.exit(1);
  const bar = clack.progress({
    max: STEPS,
    output: process.stderr,
    cancelMessage: texts.interrupted,
    onCancel,
  });
  let shown = 0;
  bar.start(latest);
  return {
    update(tally): void {
      // A crawl finds more pages as it goes, so the bar can go back.
      const step = Math.floor((STEPS * tally.done) / Math.max(1, tally.done, tally.total));
      bar.advance(step - shown, describe(tally));
      shown = step;
    },
    end: () => bar.clear(),
  };
}
