import { type Finding, ok, SetupError, warning } from "../../base/errors.js";
import { type Day, yearOf } from "../../base/time/days.js";
import { Holidays, type ListedDays } from "../../base/time/holidays.js";
import { readTextFile } from "../../config/environment.js";
import { LineFault, readLine } from "./holiday-line.js";
import { fileTexts } from "./texts.js";

/** Throws a SetupError that names the line to mend. */
export function readHolidays(path: string): ListedDays {
  const text = readTextFile(path);
  if (text === undefined) throw new SetupError(fileTexts().missing(path));
  const listed = new Map<Day, boolean>();
  let headingYear: number | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    try {
      const { days, year } = readLine(line, headingYear);
      headingYear = year ?? headingYear;
      for (const [day, isWorked] of days) {
        if (listed.get(day) === !isWorked) throw new LineFault(fileTexts().both(day));
        listed.set(day, isWorked);
      }
    } catch (error) {
      if (!(error instanceof LineFault)) throw error;
      throw new SetupError(fileTexts().atLine(path, index + 1, error.message));
    }
  }
  return listed;
}

/** Says what was read from the file, so that it can be held against the notice, and which year is missing. */
export function checkHolidays(path: string | undefined, today: Day): Finding[] {
  const texts = fileTexts();
  const listed: ListedDays = path === undefined ? new Map() : readHolidays(path);
  const holidays = new Holidays();
  holidays.use(listed);

  const years = [...new Set([...listed.keys()].map(yearOf))].sort();
  const findings = years.map((year): Finding => {
    if (!holidays.knows(year))
      return warning(texts.partial(year, holidays.missingFrom(year).join(", ")), texts.fix);
    const days = [...listed].filter(([day]) => yearOf(day) === year);
    const worked = days.filter(([, isWorked]) => isWorked).length;
    return ok(texts.listed(year, days.length - worked, worked));
  });
  const gap = holidays.gapNear(today);
  if (gap === undefined) findings.unshift(ok(texts.known(yearOf(today))));
  else if (!years.includes(gap)) findings.push(warning(texts.unknown(gap), texts.fix));
  return findings;
}
