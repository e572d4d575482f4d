import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { DAY, HOUR } from "../../../src/base/time/clock.js";
import { SteadyClock } from "../../../src/base/time/steady-clock.js";

const TODAY = Date.UTC(2030, 0, 1);
const YEAR = 365 * DAY;

beforeEach(() => void vi.useFakeTimers({ now: TODAY, toFake: ["Date", "performance"] }));
afterEach(() => void vi.useRealTimers());

const started = (lastSeen?: number) => new SteadyClock(lastSeen, () => {});

it.each([undefined, TODAY - 20 * HOUR, TODAY + HOUR])(
  "is the system's after a start that follows %s",
  (lastSeen) => {
    expect(started(lastSeen).now()).toBe(TODAY);
  },
);

it.each([YEAR, -YEAR])(
  "counts on from the last run if the system's is off by %i, until that is set right",
  (error) => {
    vi.setSystemTime(TODAY + error);
    const clock = started(TODAY);
    vi.advanceTimersByTime(HOUR);
    expect(clock.now()).toBe(TODAY + HOUR);
    vi.setSystemTime(TODAY + 2 * HOUR);
    expect(clock.now()).toBe(TODAY + 2 * HOUR);
  },
);

it("ignores a leap while it runs", () => {
  const clock = started();
  vi.setSystemTime(TODAY + YEAR);
  expect(clock.now()).toBe(TODAY);
});

it("takes a platform's word, for the system's time or against it", () => {
  const afterLongPause = started(TODAY - YEAR);
  afterLongPause.compareWith(TODAY - 30 * DAY, "backlog");
  expect(afterLongPause.now()).toBe(TODAY - YEAR);
  afterLongPause.compareWith(TODAY - HOUR, "backlog");
  expect(afterLongPause.now()).toBe(TODAY);

  const wrong = started(TODAY - YEAR);
  wrong.compareWith(TODAY - 300 * DAY, "message");
  expect(wrong.now()).toBe(TODAY - 300 * DAY);
});

it("does not go back with the system's, until a platform says so", () => {
  const clock = started();
  vi.setSystemTime(TODAY - HOUR);
  expect(clock.now()).toBe(TODAY);
  clock.compareWith(TODAY - HOUR, "message");
  expect(clock.now()).toBe(TODAY - HOUR);
});

it("is never behind a message, and takes one that comes late for no error", () => {
  const clock = started();
  clock.compareWith(TODAY - HOUR, "message");
  expect(clock.now()).toBe(TODAY);
  clock.compareWith(TODAY + HOUR, "backlog");
  expect(clock.now()).toBe(TODAY + HOUR);
  vi.setSystemTime(TODAY + HOUR);
  expect(clock.now()).toBe(TODAY + HOUR);
});

it("is not set back by a message that is a little late, while the system's is wrong", () => {
  const clock = started();
  vi.setSystemTime(TODAY - HOUR);
  clock.compareWith(TODAY - 8000, "message");
  expect(clock.now()).toBe(TODAY);
});

it("follows a service's exact time in both directions", () => {
  const clock = started();
  clock.compareWith(TODAY - HOUR, "service");
  expect(clock.now()).toBe(TODAY - HOUR);
});
