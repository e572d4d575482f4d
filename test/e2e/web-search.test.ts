import { expect, test } from "vitest";
import { portOf, startProxy } from "../cli/setup/loopback.js";
import { gate } from "../support/scripted-model.js";
import { SERVICES, startSearchServer } from "../support/search-server.js";
import { setStage } from "../support/stage.js";

const searchFor = (query: string) => ({ calls: [{ name: "search_web", input: { query } }] });
const SOURCES = "Sources: [Oolong tea](<https://tea.example/oolong>)";

test.each(SERVICES)("the built program searches with %s and default settings", async (service) => {
  const [search, { discord, claude, start }] = [await startSearchServer(service), await setStage()];
  await start(search.env);
  claude.script(searchFor("乌龙茶 水温"), "At 90 degrees.");
  const answer = await discord.answerTo(discord.ask("How do I brew oolong?"));
  expect(answer.content).toBe(`At 90 degrees.\n\n${SOURCES}`);
  expect(search.requests).toMatchObject([{ query: "乌龙茶 水温", status: 200 }]);
  expect(claude.requests[0]?.tools).not.toContain("web_search");
  expect(claude.requests[1]?.toolResults[0]?.content).toContain("Brew it at 90 degrees.");
});

test("a search that a kill cuts off is charged and made again, behind a proxy, until the budget is spent", async () => {
  const [search, proxy] = [await startSearchServer("tavily"), await startProxy()];
  const { discord, claude, start } = await setStage();
  // The model is free, and the budget covers two searches.
  const settings = {
    ...search.env,
    HTTPS_PROXY: proxy.url,
    MODEL_PRICES: "claude-sonnet-5-6=0",
    USER_DAILY_USD: "0.02",
  };
  search.hold = gate();
  claude.script(searchFor("oolong"), "Found.", searchFor("puer"), "Not today.");
  const first = await start(settings);
  const asked = discord.ask("oolong?");
  await expect.poll(() => search.requests, { timeout: 20_000 }).toHaveLength(1);
  await first.kill();

  search.hold = undefined;
  await start(settings);
  expect((await discord.answerTo(asked)).content).toBe(`Found.\n\n${SOURCES}`);
  expect((await discord.answerTo(discord.ask("puer?"))).content).toBe("Not today.");
  expect(claude.requests.at(-1)?.toolResults).toMatchObject([
    { isError: true, content: expect.stringContaining("the member's daily budget does not cover") },
  ]);
  expect(search.requests.map(({ query }) => query)).toEqual(["oolong", "oolong"]);
  expect(proxy.ports).toContain(portOf(search.url));
});
