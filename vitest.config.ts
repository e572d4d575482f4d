import { existsSync, readFileSync, statfsSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These replace a module, which works only where nothing has loaded it yet. */
const MOCKING = [
  "test/crash/job.test.ts",
  "test/features/reminders/jobs.test.ts",
  "test/files/queue.test.ts",
];

/** Scratch folders go in memory where there is room: no test cuts the power, so none needs to wait for a disk. */
function scratchInMemory(folder = "/dev/shm") {
  if (!existsSync(folder)) return {};
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize > 2 ** 30 ? { TMPDIR: folder } : {};
}

/** Files that start the built program are short to read and long to run, so by size they would come last. */
class ProgramsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const startsProgram = ({ moduleId }: TestSpecification) =>
      /\/(stage|program|fleet)\.js"/.test(readFileSync(moduleId, "utf8"));
    const sorted = await super.sort(files);
    return [...sorted.filter(startsProgram), ...sorted.filter((file) => !startsProgram(file))];
  }
}

const common = {
  setupFiles: ["test/support/seed.ts"],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  restoreMocks: true,
  env: scratchInMemory(),
  // Loading the bot fills V8's young generation many times over, unless that starts large.
  execArgv: ["--min-semi-space-size=16"],
  expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
};

export default defineConfig({
  test: {
    globalSetup: ["test/support/postgres-template.ts"],
    // End-to-end tests mostly wait on sockets, so more workers than cores pays.
    maxWorkers: 4,
    sequence: { sequencer: ProgramsFirst },
    projects: [
      {
        test: {
          ...common,
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: ["test/browser/**", "test/servers/**", ...MOCKING],
          // Loading the bot anew for each file would take longer than most files' tests.
          isolate: false,
        },
      },
      // Projects run in the order of their names, and these short files should come last.
      { test: { ...common, name: "with-mocks", include: MOCKING } },
    ],
  },
});
