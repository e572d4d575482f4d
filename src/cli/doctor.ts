import type { Finding } from "../base/errors.js";
import { formatDollars } from "../base/text/figures.js";
import { readEnvironment } from "../config/environment.js";
import { inspectConfig } from "../config/load.js";
import { checksFor, runCheck, settingFindings } from "./setup/checks.js";
import { liveChecks } from "./setup/live-checks.js";
import { redactor } from "./setup/redact.js";
import { cliTexts } from "./texts.js";

const MARKS = { ok: "✓", warning: "!", failure: "✗" };

/** Resolves to 2 if a setting is wrong, 1 if a check fails, and otherwise 0. */
export async function doctor({ live = false }: { live?: boolean }): Promise<number> {
  const environment = readEnvironment();
  const inspection = inspectConfig(environment, ["platform", "model"]);
  const redact = redactor(environment.variables);
  const all: Finding[] = [];
  const report = (title: string, findings: Finding[]): void => {
    all.push(...findings);
    const lines = findings.map(
      ({ status, detail, fix }) =>
        `  ${MARKS[status]} ${detail}\n${fix ? `    ${cliTexts().fix(fix)}\n` : ""}`,
    );
    process.stdout.write(redact(`${title}\n${lines.join("")}`));
  };

  report(cliTexts().settings, settingFindings(inspection));
  let spent = 0;
  const onCost = (dollars: number): void => {
    spent += dollars;
  };
  const checks = [
    ...checksFor(inspection.config, environment.variables),
    ...(live ? liveChecks(inspection.config, environment.variables, onCost) : []),
  ];
  // They run side by side, and are printed in order.
  const running = checks.map((check) => ({
    title: check.title,
    findings: runCheck(check, inspection.wrong),
  }));
  for (const { title, findings } of running) report(title, await findings);

  const count = (status: Finding["status"]): number => all.filter((each) => each.status === status).length;
  process.stdout.write(`\n${cliTexts().summary(count("failure"), count("warning"))}\n`);
  if (live) process.stdout.write(cliTexts().liveCost(formatDollars(spent)));
  if (inspection.faults.length > 0) return 2;
  return count("failure") > 0 ? 1 : 0;
}
