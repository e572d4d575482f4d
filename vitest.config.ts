import { defineConfig } from "vitest/config";

/** These replace a module, which works only where nothing has loaded it yet. */
const MOCKING = [
  "test/crash/job.test.ts",
  "test/features/reminders/jobs.test.ts",
  "test/files/queue.test.ts",
];

export default defineConfig({
  test: {
    setupFiles: ["test/support/seed.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    restoreMocks: true,
    // End-to-end tests mostly wait on sockets, so more workers than cores pays.
    maxWorkers: 3,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
    projects: [
      {
        extends: true,
        test: {
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: ["test/browser/**", "test/servers/**", ...MOCKING],
          // Loading the bot anew for each file would take longer than most files' tests.
          isolate: false,
        },
      },
      { extends: true, test: { name: "isolated", include: MOCKING } },
    ],
  },
});
