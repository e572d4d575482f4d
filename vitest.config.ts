import { existsSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const says = (file: string | URL, pattern: RegExp) => pattern.test(readFileSync(file, "utf8"));

/** These replace a module, which works only where nothing has loaded it yet, and would outlast the file. */
const MOCKING = readdirSync(new URL("test", import.meta.url), { recursive: true, encoding: "utf8" })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter(
    (file) => file.endsWith(".test.ts") && says(new URL(file, import.meta.url), /\bvi\.(mock|doMock)\(/),
  );

/** Scratch folders go in memory where there is room: no test cuts the power, so none needs to wait for a disk. */
function scratchInMemory(folder = "/dev/shm") {
  if (!existsSync(folder)) return {};
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize > 2 ** 30 ? { TMPDIR: folder } : {};
}

/** Files that start the built program are short to read and long to run, so by size they would come last. */
class ProgramsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const startsProgram = ({ moduleId }: TestSpecification) => says(moduleId, /\/(stage|program|fleet)\.js"/);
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
