import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { Limiter } from "../../../src/base/flow/limiter.js";

it("runs every job, and never more than the limit at once, however they arrive and end", async () => {
  const jobs = fc.array(fc.record({ after: fc.nat(12), lasts: fc.nat(6), fails: fc.boolean() }), {
    maxLength: 12,
  });
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const property = fc.asyncProperty(jobs, fc.integer({ min: 1, max: 3 }), async (plan, concurrency) => {
    const limiter = new Limiter({ concurrency, perMinute: Infinity });
    let [running, most] = [0, 0];
    const results = plan.map(async ({ after, lasts, fails }, index) => {
      await pause(after);
      return limiter.run(`member-${index % 2}`, new AbortController().signal, async () => {
        most = Math.max(most, ++running);
        await pause(lasts);
        running--;
        if (fails) throw new Error("failed");
      });
    });
    const statuses = (await Promise.allSettled(results)).map(({ status }) => status);
    expect(statuses).toEqual(plan.map(({ fails }) => (fails ? "rejected" : "fulfilled")));
    expect(most).toBeLessThanOrEqual(concurrency);
  });
  await fc.assert(property, { numRuns: 25 });
});

it("refills the allowance every minute, and saves none up", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const limiter = new Limiter({ concurrency: Infinity, perMinute: 2 });
  let started = 0;
  const submit = (jobs: number) =>
    Array.from({ length: jobs }, () =>
      limiter.run("mei", new AbortController().signal, async () => ++started),
    );
  const startedAfter = async (seconds: number) => {
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return started;
  };

  submit(5);
  expect([await startedAfter(59), await startedAfter(2), await startedAfter(60)]).toEqual([2, 4, 5]);
  await startedAfter(180);
  submit(5);
  expect(await startedAfter(1)).toBe(7);
});
