import { setImmediate as nextTick } from "node:timers/promises";
import { REST, Routes } from "discord.js";
import { expect, test, vi } from "vitest";
import { Api } from "../../../src/platforms/discord/api.js";
import { server } from "./harness.js";

test("a request does not overtake those that wait for the overall rate limit", async () => {
  const discord = await server();
  const rest = new REST({ api: discord.url }).setToken(discord.token);
  const handedOver = vi.spyOn(rest, "request");
  let release = () => {};
  // The moment at which discord.js's second is over, and its waiting requests are not yet let go.
  rest.globalReset = Date.now() - 1;
  rest.globalDelay = new Promise((resolve) => {
    release = resolve;
  });

  const sent = new Api(rest).get(Routes.channel(discord.channel.id));
  await nextTick();
  expect(handedOver).not.toHaveBeenCalled();
  release();
  expect(await sent).toMatchObject({ id: discord.channel.id });
});
