import { describe, expect, it, onTestFinished } from "vitest";
import { NEVER } from "../../src/base/flow/async.js";
import { loadConfig } from "../../src/config/load.js";
import { overdueMs } from "../../src/features/knowledge/schedule.js";
import { nameFor, readAddress } from "../../src/knowledge/sources/address.js";
import { type FetchJob, type Found, SourceError } from "../../src/knowledge/sources/fetching.js";
import { Lease, LeaseLost } from "../../src/knowledge/sources/lease.js";
import { removeSource } from "../../src/knowledge/sources/remove.js";
import { sync } from "../../src/knowledge/sources/sync.js";
import { openStore } from "../../src/store/open.js";
import { newState, type Source, withSyncAsked } from "../../src/store/tables/sources.js";
import { DATABASES } from "../support/postgres.js";

const SOURCE: Source = {
  id: "s1",
  server: undefined,
  name: "docs",
  kind: "git",
  address: "https://example.com/docs.git",
  include: [],
  exclude: [],
  only: [],
  state: newState(),
};
const END: Found = { kind: "end", version: "whole" };
const page = (path: string, text = path, version = "1"): Found => ({
  kind: "document",
  path,
  version,
  document: { text },
});

describe.each(DATABASES.filter(({ skip }) => !skip))("a sync on $name", ({ fresh }) => {
  async function setUp(source = SOURCE) {
    const { config } = loadConfig({ variables: { ...(await fresh()) }, inFile: [] }, []);
    const store = await openStore(config);
    onTestFinished(() => store.database.close());
    await store.sources.put(source);
    const jobs: FetchJob[] = [];
    const lease = async (changes: Partial<Source> = {}) => {
      const taken = new Lease(store, source.id, Date.now);
      await store.transaction(async (tables) =>
        taken.take(tables, { ...((await tables.sources.get(source.id)) as Source), ...changes }),
      );
      return taken;
    };
    const run = async (findings: (Found | Error | (() => Promise<unknown>))[], changes?: Partial<Source>) => {
      async function* fetcher(job: FetchJob) {
        jobs.push(job);
        for (const found of findings) {
          if (found instanceof Error) throw found;
          if (typeof found === "function") await found();
          else yield found;
        }
      }
      return sync({ config, variables: {}, store, now: Date.now, fetcher }, await lease(changes), NEVER);
    };
    const paths = async () => [...(await store.documents.entriesOf(source.id)).keys()].sort();
    return { store, run, paths, jobs, lease };
  }

  it("stores what is new, skips what is the same, and deletes what has gone", async () => {
    const { run, paths, jobs } = await setUp();
    await run([page("a"), page("b\0"), page("c"), END]);
    const { tally, source } = await run([
      { kind: "unchanged", path: "a" },
      page("b\0", "b\0", "2"),
      page("d"),
      END,
    ]);
    expect(tally).toMatchObject({ changed: 1, removed: 1 });
    expect(source.state).toMatchObject({ documents: 3, failures: 0, isPending: false });
    expect(await paths()).toEqual(["a", "b\0", "d"]);
    await run([END]);
    expect(jobs[2]).toMatchObject({
      version: "whole",
      known: new Map([
        ["a", "1"],
        ["b\0", "2"],
        ["d", "1"],
      ]),
    });
  });

  it.each([
    ["breaks off", [page("c"), new SourceError("unreachable")], ["a", "b", "c"], "unreachable"],
    ["finds nothing", [END], ["a", "b"], "no_documents"],
    [
      "fails on a page",
      [page("a"), { kind: "failed", path: "b", reason: "down" } as const, END],
      ["a", "b"],
      "pages_failed",
    ],
  ])("keeps what was there when it %s", async (_, findings, kept, problem) => {
    const { run, paths } = await setUp();
    await run([page("a"), page("b"), END]);
    expect((await run(findings)).source.state).toMatchObject({ failures: 1, fault: { problem } });
    expect(await paths()).toEqual(kept);
  });

  it("drops what is newly excluded although the source is down, and reads the rest anew", async () => {
    const { run, paths, jobs } = await setUp();
    await run([page("staff/pay.md"), page("guide.md"), END]);
    await run([new SourceError("unreachable")], { exclude: ["staff"] });
    expect(await paths()).toEqual(["guide.md"]);
    expect(jobs[1]).toMatchObject({ version: undefined, known: new Map() });
  });

  it("writes nothing once it is taken over, or its source is removed", async () => {
    const { store, run, paths, lease } = await setUp();
    await run([page("a"), END]);
    await expect(run([page("b"), lease, END])).rejects.toThrow(LeaseLost);
    expect(await paths()).toEqual(["a"]);
    expect(await new Lease(store, "s1", Date.now).takeIfFree(() => true)).toBe(false);
    expect(await new Lease(store, "s1", () => Date.now() + 31_000).takeIfFree(() => true)).toBe(true);
    await expect(run([page("b"), () => removeSource(store, "s1"), END])).rejects.toThrow(LeaseLost);
    expect(await paths()).toEqual([]);
  });

  it("stays pending if it is asked for again while it runs", async () => {
    const { store, run } = await setUp(withSyncAsked(SOURCE));
    const ask = async () => store.sources.put(withSyncAsked((await store.sources.get("s1")) as Source));
    expect((await run([page("a"), ask, END])).source.state.isPending).toBe(true);
    expect((await run([page("a"), END])).source.state.isPending).toBe(false);
  });

  it("holds a server to its share of text, and skips a document that is too long", async () => {
    const { store, run, paths } = await setUp({ ...SOURCE, server: "test:100" });
    await store.sources.put({ ...SOURCE, id: "s2", server: "test:100" });
    await store.documents.put("s2", [
      { path: "x", version: "", digest: "", document: "{}", bytes: 50 * 2 ** 20 - 100 },
    ]);
    const { source } = await run([page("huge", "x".repeat(6e6)), page("a"), page("b", "x".repeat(100)), END]);
    expect(source.state).toMatchObject({ fault: { problem: "too_much_text" }, skipped: [{ file: "huge" }] });
    expect(await paths()).toEqual(["a"]);
  });
});

it.each([
  [{ triedAt: 0 }, 24, 23.9, false],
  [{ triedAt: 0 }, 24, 24, true],
  [{ triedAt: 0 }, Infinity, 9999, false],
  [{ triedAt: 0, isPending: true }, Infinity, 0, true],
  [{ triedAt: 0, failures: 1 }, 24, 0.1, true],
  [{ triedAt: 0, failures: 3 }, 24, 1, false],
  [{ triedAt: 0, failures: 900 }, 24, 24, true],
  [{ triedAt: 0, failures: 1 }, Infinity, 9999, false],
  [{ triedAt: 0 }, 24, -9999, true],
])("a source with %j, synced every %d hours, is due after %d: %s", (state, every, after, isDue) => {
  const source = { ...SOURCE, state: { ...newState(), ...state } };
  expect(overdueMs(source, every * 3_600_000, after * 3_600_000) >= 0).toBe(isDue);
});

it.each([
  [
    "https://docs.example.com/指南/#top",
    { kind: "site", address: "https://docs.example.com/%E6%8C%87%E5%8D%97/" },
    "docs.example.com-指南",
  ],
  ["<https：//a.cn/x.git/#dev>", { kind: "git", address: "https://a.cn/x.git", branch: "dev" }, "x-2"],
  ["ｈｔｔｐｓ：／／ａ．ｃｎ／ｂ。", { address: "https://a.cn/b" }, "a.cn-b"],
  ["https：//a。cn/（b），", { address: "https://a.cn/%EF%BC%88b%EF%BC%89" }, "a.cn-b"],
  ["https://t%40k@a.cn/y.git", { address: "https://a.cn/y.git", login: { password: "t@k" } }, "y"],
  [
    "https://github.com/o/r/tree/v2/docs",
    { address: "https://github.com/o/r.git", branch: "v2", include: ["/docs"] },
    "r",
  ],
])("reads the address %s", (typed, expected, name) => {
  const found = readAddress(typed);
  expect(found).toMatchObject(expected);
  expect(found && nameFor(found, ["X"])).toBe(name);
});
