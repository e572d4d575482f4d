import { channel as channelNamed } from "node:diagnostics_channel";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import type { Place } from "../../../src/base/place.js";
import { storedForm } from "../../../src/store/tables/documents.js";
import { newRevision, newState, type Source } from "../../../src/store/tables/sources.js";
import {
  BOB,
  channel,
  direct,
  GENERAL,
  MANAGER,
  MEI,
  restart,
  startBot,
  type TestBot,
} from "../../support/bot.js";
import { docsPage, startDocsSite } from "../../support/docs-site.js";
import { knowledgeFolder } from "../../support/knowledge-folder.js";

const STAFF = { ...channel("20"), parents: ["5"] };
const STAFF_THREAD = { ...channel("21"), parents: ["20", "5"] };
const ELSEWHERE = channel("30", "200");

/** Stores a source of one document, as the command line would. */
async function addSource(bot: TestBot, name: string, text: string, more: Partial<Source> = {}) {
  const state = { ...newState(), contents: newRevision(), documents: 1 };
  const source = {
    id: name,
    name,
    server: undefined,
    kind: "file" as const,
    address: name,
    include: [],
    exclude: [],
    only: [],
  };
  await bot.store.documents.put(name, [storedForm(`${name}.md`, "", { text, title: `About ${name}` })]);
  await bot.store.sources.put({ ...source, state, ...more });
  await bot.knowledge.refresh();
  await bot.knowledge.index?.whenCurrent();
}

/** Resolves to the search's result. */
async function search(bot: TestBot, query: string, place: Place = GENERAL) {
  bot.model.script({ calls: [["search_knowledge", { query }]] }, "Found it.");
  await bot.ask(`Look for ${query}`, { place });
  return bot.model.last.results[0]?.content;
}

function attach(bot: TestBot, name: string, text: string, options = {}, place: Place = GENERAL) {
  bot.platform.files.set(name, Buffer.from(text));
  return bot.command("knowledge", options, { may: MANAGER, place, files: [{ name, ref: name }] });
}

async function siteAndBot(settings = {}) {
  const site = await startDocsSite({
    "/guide/": docsPage("Guide"),
    "/guide/fees": docsPage("Fees", "A locker costs five yuan."),
  });
  onTestFinished(site.close);
  return {
    site,
    bot: await startBot({
      settings: { KNOWLEDGE_PACE_MS: "off", LINK_ALLOWED_HOSTS: "127.0.0.1", ...settings },
    }),
  };
}

it("finds and names a source only where its scope reaches", async () => {
  const bot = await startBot();
  await addSource(bot, "open", "tea is free");
  await addSource(bot, "category", "tea budget", { only: ["test:5"] });
  await addSource(bot, "served", "tea rota", { only: ["test:100"] });
  await addSource(bot, "managed", "tea party", { server: "test:200" });
  const seen = async (place: Place) => {
    const names = (text = "") =>
      ["open", "category", "served", "managed"].filter((name) =>
        new RegExp(`About ${name}|${name}.md`).test(text),
      );
    const found = names(await search(bot, "tea", place));
    expect(names(JSON.stringify(bot.model.last.tools))).toEqual(found);
    return found;
  };
  expect(await seen(GENERAL)).toEqual(["open", "served"]);
  expect(await seen(STAFF_THREAD)).toEqual(["open", "category", "served"]);
  expect(await seen(ELSEWHERE)).toEqual(["open", "managed"]);
  expect(await seen(direct(MEI))).toEqual(["open"]);
});

it("offers no tool where no source reaches", async () => {
  const bot = await startBot();
  await addSource(bot, "staff", "pay", { only: ["test:20"] });
  const isOffered = (place: Place) =>
    bot.bot.hooks.toolsFor(place, MEI).some(({ name }) => name === "search_knowledge");
  expect([GENERAL, STAFF].map(isOffered)).toEqual([false, true]);
});

it.each(["narrowed", "changed", "deleted from the folder"])(
  "takes a passage out of later prompts once it is %s",
  async (how) => {
    const { folder } = knowledgeFolder({ "pay.md": "The folder's code is walnut.", "b.md": "other" });
    const first = await startBot({ settings: { KNOWLEDGE_DIR: folder } });
    await addSource(first, "doors", "The door code is walnut.");
    expect(await search(first, how === "deleted from the folder" ? "folder" : "door")).toContain("walnut");
    const bot = await restart(first, { settings: { KNOWLEDGE_DIR: folder } });
    bot.model.respondWith("Yes.");
    await bot.ask("Again?");
    expect(bot.model.last.allText).toContain("walnut");

    if (how === "narrowed") await addSource(bot, "doors", "The door code is walnut.", { only: ["test:20"] });
    else if (how === "changed") await addSource(bot, "doors", "The door has a key.");
    else {
      rmSync(join(folder, "pay.md"));
      await expect.poll(() => bot.knowledge.index?.statusOf("folder").files).toBe(1);
    }
    await bot.ask("And now?");
    expect(bot.model.last.allText).not.toContain("walnut");
    expect(bot.model.last.allText).toContain("Found it.");
  },
);

it("takes a passage out of the turn that is running", async () => {
  const bot = await startBot();
  await addSource(bot, "doors", "The door code is walnut.");
  const narrow = async () => {
    await addSource(bot, "doors", "The door code is walnut.", { only: ["test:20"] });
    return { calls: [["calculate", { expression: "1+1" }]] as [string, unknown][] };
  };
  bot.model.script({ calls: [["search_knowledge", { query: "door" }]] }, narrow, "Done.");
  await bot.ask("The door?");
  expect(bot.model.requests.map(({ allText }) => allText.includes("walnut"))).toEqual([false, true, false]);
});

it.each([
  ["an earlier turn's passage", "walnut", "The door has a key.", {}],
  ["a title", "About doors", "The door code is walnut.", { only: ["test:20"] }],
])("takes %s out of the turn that is running", async (_, words, text, scope) => {
  const bot = await startBot();
  await addSource(bot, "doors", "The door code is walnut.");
  if (words === "walnut") await search(bot, "door");
  const change = async () => {
    await addSource(bot, "doors", text, scope);
    return { calls: [["calculate", { expression: "1+1" }]] as [string, unknown][] };
  };
  bot.model.script(change, "Done.");
  await bot.ask("One and one?");
  const shown = bot.model.requests.slice(-2).map(({ allText, tools }) => allText + JSON.stringify(tools));
  expect(shown.map((all) => all.includes(words))).toEqual([true, false]);
  expect(bot.model.last.results).toHaveLength(1);
});

it("lets a manager add a site, sync it and remove it", async () => {
  const { site, bot } = await siteAndBot();
  const add = { add: `${site.url}/guide/` };
  expect((await bot.command("knowledge", add)).text).toContain("Only members who may manage");
  expect((await bot.command("knowledge", add, { may: MANAGER, place: direct(MEI) })).text).toContain(
    "only in a server",
  );
  expect((await bot.command("knowledge", add, { may: MANAGER })).text).toContain(
    "2 documents · used in the whole server",
  );
  expect(await search(bot, "locker")).toContain(`Link: ${site.url}/guide/fees`);
  expect(bot.knowledge.sourcesIn(ELSEWHERE)).toEqual([]);

  site.files.delete("/guide/fees");
  expect((await bot.command("knowledge", { sync: "all" }, { may: MANAGER })).text).toContain("1 document ");
  await bot.knowledge.index?.whenCurrent();
  expect(await search(bot, "locker")).toContain("No passage matches");

  const remove = { remove: "127.0.0.1-GUIDE" };
  expect((await bot.command("knowledge", remove, { may: MANAGER, place: ELSEWHERE })).text).toContain(
    "no source named",
  );
  expect((await bot.command("knowledge", remove, { may: MANAGER })).text).toContain("Removed");
  expect(await bot.store.database.db.selectFrom("knowledge_documents").selectAll().execute()).toEqual([]);
});

it("keeps a manager from private addresses, folders and tokens", async () => {
  const { site, bot } = await siteAndBot({ LINK_ALLOWED_HOSTS: undefined });
  const add = async (address: string) =>
    (await bot.command("knowledge", { add: address }, { may: MANAGER })).text;
  expect(await add(site.url)).toMatch(/did not add.*not a public one/);
  expect(await add("./docs")).toContain("not a web address");
  expect(await add(`${site.url.replace("//", "//me:hunter2@")}/x.git`)).toContain("no password");
  expect(await add(`${site.url}/a.md?token=hunter2`)).toContain("no password");
  expect([site.requests, await bot.store.sources.all()]).toEqual([[], []]);
});

it("syncs on a schedule, keeps the pages of a site that is down, and raises an alert", async () => {
  const { site, bot } = await siteAndBot({ KNOWLEDGE_SYNC_HOURS: "0.0001" });
  const alerts: string[] = [];
  bot.activity.on("trouble", (_cause, { trouble }) => alerts.push(trouble["zh-TW"]));
  await bot.command("knowledge", { add: `${site.url}/guide/` }, { may: MANAGER });
  site.intercept = () => ({ status: 403 });
  await expect.poll(() => alerts[0], { timeout: 25_000 }).toContain("連續同步失敗");
  expect(await search(bot, "locker")).toContain("five yuan");
}, 30_000);

it("keeps an attached file to its channel, also when it is replaced, and drops it with the channel", async () => {
  const bot = await startBot();
  bot.platform.sights.set(`20 ${BOB.id}`, "none");
  expect((await attach(bot, "pay.md", "Pay is ten.", { here: "on" }, STAFF)).text).toBe(
    "Added `pay.md`. It is used only in this channel.",
  );
  expect((await attach(bot, "pay.md", "Pay is twelve.", {}, STAFF)).text).toBe(
    "Replaced `pay.md`. It is used only in this channel.",
  );
  expect(await search(bot, "pay", STAFF_THREAD)).toContain("twelve");
  expect(bot.knowledge.sourcesIn(GENERAL)).toEqual([]);
  expect((await bot.command("knowledge", {}, { may: MANAGER })).text).toContain("pay.md");
  expect((await bot.command("knowledge", {}, { may: MANAGER, member: BOB })).text).not.toContain("pay.md");

  await bot.command("forget");
  expect(await bot.store.sources.all()).toHaveLength(1);
  await bot.host.placeDeleted(STAFF);
  await expect.poll(() => bot.store.sources.all()).toEqual([]);
});

it("says why a file is not added, in the manager's language, and limits a server's sources", async () => {
  const bot = await startBot();
  bot.platform.files.set("a", Buffer.alloc(0));
  const empty = await bot.command(
    "knowledge",
    {},
    { may: MANAGER, locale: "zh-CN", files: [{ name: "a.md", ref: "a" }] },
  );
  expect(empty.text).toBe("⚠️ 没有添加 `a.md`：文件是空的。");
  for (let count = 0; count < 30; count++) await attach(bot, `${count}.md`, "note");
  expect((await attach(bot, "more.md", "note")).text).toContain("no room");
  expect((await attach(bot, "more.md", "note", {}, ELSEWHERE)).text).toContain("Added");
});

it("reads a large attached file in another process, and refuses one with too much text", async () => {
  const bot = await startBot();
  const forks = channelNamed("child_process");
  const onFork = vi.fn();
  forks.subscribe(onFork);
  onTestFinished(() => void forks.unsubscribe(onFork));
  const manual = `# Manual\n\n${"Some <b>words</b>.\n\n".repeat(8000)}## Sauna\n\nThe sauna is on the <b>roof</b>.`;
  expect((await attach(bot, "manual.md", manual)).text).toContain("Added");
  expect(onFork).toHaveBeenCalledOnce();
  const [source] = await bot.store.sources.all();
  const [stored] = await bot.store.documents.get(source?.id ?? "", ["manual.md"]);
  expect(stored?.document).toContain("The sauna is on the roof.");
  expect((await attach(bot, "long.txt", "words ".repeat(900_000))).text).toContain("5 MiB");
});

it("deletes a removed source's large documents one at a time", async () => {
  const { store } = await startBot();
  const large = (path: string) => ({ ...storedForm(path, "", {}), bytes: 2 ** 21 });
  await store.documents.put("gone", [large("a"), large("b")]);
  await store.documents.deleteOrphans();
  expect((await store.documents.entriesOf("gone")).size).toBe(1);
});

it("does not open a channel's file to the server when it is attached elsewhere", async () => {
  const bot = await startBot();
  await attach(bot, "pay.md", "Pay is ten.", { here: "on" }, STAFF);
  expect((await attach(bot, "pay.md", "Pay is twelve.")).text).toContain("kept to another channel");
  expect((await attach(bot, "pay.md", "Pay is twelve.", {}, STAFF_THREAD)).text).toContain("Replaced");
  expect(bot.knowledge.sourcesIn(GENERAL)).toEqual([]);
  expect((await bot.command("knowledge", { add: "列表" }, { may: MANAGER })).text).toContain("pay.md");
});

it("takes another spelling of an address for the same source", async () => {
  const { site, bot } = await siteAndBot();
  await bot.command("knowledge", { add: `${site.url}/guide/` }, { may: MANAGER });
  await bot.command("knowledge", { add: `${site.url}/guide`, here: "on" }, { may: MANAGER, place: STAFF });
  expect(await bot.store.sources.all()).toMatchObject([{ only: ["test:20"] }]);
  await bot.command("knowledge", { remove: `${site.url}/guide/index.html` }, { may: MANAGER });
  expect(await bot.store.sources.all()).toEqual([]);
});

it("leaves the other managers their share when one overuses it", async () => {
  let time = Date.now();
  const bot = await startBot({ now: () => time });
  const sync = async (member = MEI) =>
    (await bot.command("knowledge", { sync: "all" }, { may: MANAGER, member })).text;
  for (let count = 0; count < 90; count++, time += 10_000) await sync();
  expect([await sync(), await sync(BOB)]).toEqual([
    expect.stringContaining("40 times an hour"),
    expect.stringContaining("no site"),
  ]);
});

it("follows a group to its new id", async () => {
  const bot = await startBot();
  const [from, to] = [channel("-1", "-1"), channel("-2", "-2")];
  await attach(bot, "rules.md", "Be kind.", { here: "on" }, from);
  await addSource(bot, "ours", "text", { only: ["test:-1"] });
  await bot.host.moved?.(from, to);
  await bot.knowledge.refresh();
  expect([from, to].map((place) => bot.knowledge.sourcesIn(place).length)).toEqual([0, 2]);
});

it("takes no attached file that is named like a program's settings", async () => {
  const bot = await startBot();
  expect((await attach(bot, ".env", "KEY=1")).text).toContain("often holds keys");
  expect(await bot.store.sources.all()).toEqual([]);
});
