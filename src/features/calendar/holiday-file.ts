import { SetupError } from "../../base/errors.js";
import type { Day } from "../../base/time/days.js";
import type { ListedDays } from "../../base/time/holidays.js";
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
