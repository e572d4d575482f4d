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

export default defineConfig({
  test: {
    globalSetup: ["test/support/postgres-template.ts"],
    setupFiles: ["test/support/seed.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    restoreMocks: true,
    // End-to-end tests mostly wait on sockets, so more workers than cores pays.
    maxWorkers: 4,
    sequence: { sequencer: ProgramsFirst },
    env: scratchInMemory(),
    execArgv: ["--min-semi-space-size=16"],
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
      // Last, as a worker that ran these could not keep what it has loaded.
      { extends: true, test: { name: "with-mocks", include: MOCKING } },
    ],
  },
});
