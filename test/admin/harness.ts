import { onTestFinished } from "vitest";
import { z } from "zod";
import { startAdmin } from "../../src/admin/server.js";
import { defineTool } from "../../src/agent/tool.js";
import type { Status } from "../../src/conversation/supervisor.js";
import { type BotOptions, startBot } from "../support/bot.js";

export const TOKEN = "a-long-token-for-the-tests";
export const MARKUP = `"'></div></textarea><img src=x onerror="document.title='run'"><script>document.title='run'</script>`;

export const idsIn = (page: string) => [...page.matchAll(/data-key="(.*?)"/g)].map(([, id]) => id);
export const wordsIn = (page: string) => page.replace(/<[^>]*>/g, "").replace(/\s+/g, " ");
export const linkIn = (page: string, rel: string) =>
  new RegExp(`href="([^"]*)" rel="${rel}"`).exec(page)?.[1]?.replaceAll("&amp;", "&");

export const echo = defineTool({
  name: "echo",
  description: "Says the text back.",
  input: z.object({ text: z.string() }),
  recovery: "safe",
  run: async ({ text }) => text,
});

/** The bot in this process, with its HTTP server on a free port of loopback. */
export async function startAdminBot(options: BotOptions = {}, { withToken = true } = {}) {
  const bot = await startBot({
    tools: [echo],
    ...options,
    settings: { HTTP_PORT: "0", ...(withToken && { ADMIN_TOKEN: TOKEN }), ...options.settings },
  });
  const status: Status = { platform: "discord", role: "serving", connected: true, turns: 0 };
  const admin = await startAdmin(bot, () => [status]);
  onTestFinished(() => admin.close());
  const url = String(bot.logs.find(({ msg }) => msg === "listening")?.url);
  const request = (path: string, init: RequestInit = {}) =>
    fetch(url + path, { redirect: "manual", ...init });
  const get = (path: string, token = TOKEN) =>
    request(path, { headers: { authorization: `Bearer ${token}` } });
  return { ...bot, admin, status, url, request, get, read: async (path: string) => (await get(path)).text() };
}
