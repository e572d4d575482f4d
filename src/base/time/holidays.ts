import { addDays, type Day, dayOfWeek, partsOf, yearOf } from "./days.js";
import { dayOfLunar, dayOfTerm, tyme } from "./lunar.js";

/** True for a day that is worked, false for a day off. */
export type ListedDays = ReadonlyMap<Day, boolean>;

interface WorkStatus {
  isWorked: boolean;
  /** "listed" is in an official arrangement. "assumed" is Monday to Friday, in a year that is not known. */
  basis: "listed" | "ordinary" | "assumed";
}

/** The next year's arrangement has usually been published by this many days before it begins. */
const LOOK_AHEAD_DAYS = 21;

/** Mainland China's days off and 调休, from the operator's list and then the library's. Neither is extrapolated. */
export class Holidays {
  #listed: ListedDays = new Map();
  #edition = 0;

  /** Changes whenever the days may have, so that dates which were worked out from them can be checked. */
  get edition(): number {
    return this.#edition;
  }

  use(listed: ListedDays): void {
    this.#listed = listed;
    this.#edition++;
  }

  isWorked(day: Day): boolean {
    return this.#lookUp(day) ?? dayOfWeek(day) % 6 !== 0;
  }

  statusOf(day: Day): WorkStatus {
    const isWorked = this.isWorked(day);
    if (this.#lookUp(day) !== undefined) return { isWorked, basis: "listed" };
    return { isWorked, basis: this.knows(yearOf(day)) ? "ordinary" : "assumed" };
  }

  /** A list that stops halfway must not pass for the whole year. */
  knows(year: number): boolean {
    return tyme().LegalHoliday.fromYmd(year, 10, 1) !== null || this.missingFrom(year).length === 0;
  }

  /** The days that the law gives off every year, and that this year's lists lack. */
  missingFrom(year: number): Day[] {
    const lunar = (month: number, day: number): Day => dayOfLunar({ year, month, isLeap: false, day });
    const fixed = ["01-01", "05-01", "10-01"].map((date) => `${year}-${date}`);
    return [...fixed, lunar(1, 1), dayOfTerm(year, "清明"), lunar(5, 5), lunar(8, 15)]
      .filter((day) => this.#lookUp(day) !== false)
      .sort();
  }

  /** The year of this day, or one that is about to begin, if it is not known. */
  gapNear(day: Day): number | undefined {
    return [day, addDays(day, LOOK_AHEAD_DAYS)].map(yearOf).find((year) => !this.knows(year));
  }

  #lookUp(day: Day): boolean | undefined {
    return (
      this.#listed.get(day) ??
      tyme()
        .LegalHoliday.fromYmd(...partsOf(day))
        ?.isWork()
    );
  }
}
