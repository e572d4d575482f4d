import { expect } from "vitest";
import type { Member, Place } from "../../../src/base/place.js";
import type { Incoming } from "../../../src/platforms/message.js";
import {
  type BotOptions,
  channel,
  GENERAL,
  MANAGER,
  restart,
  startBot,
  type TestBot,
} from "../../support/bot.js";
import { knowledgeFolder } from "../../support/knowledge-folder.js";
import { PlatformWithHistory } from "../../support/memory-platform.js";
import type { Seen } from "../../support/scripted-model.js";

export const SAM: Member = { id: "7", name: "Sam", roles: ["staff"] };
export const FORUM = channel("50");
export const PRIVATE = channel("60");
export const LOCKERS = "https://docs.example.com/lockers";

export const post = (id: string): Place => ({ ...channel(id), parents: [FORUM.channel] });

/** With roles, a forum and one private channel. */
export class DeskPlatform extends PlatformWithHistory {
  override hears = true;
  mayPing: boolean | undefined = true;

  forumOf(place: Place) {
    return place.parents[0] === FORUM.channel ? FORUM : undefined;
  }

  async mayPingRole() {
    return this.mayPing;
  }

  async isModerator() {
    return false;
  }

  async rolesOf(_place: Place, { id }: Member) {
    return id === SAM.id ? SAM.roles : [];
  }

  leastSightOf(place: Place, from: Place | undefined) {
    return place.channel === PRIVATE.channel && from?.channel !== PRIVATE.channel
      ? ("none" as const)
      : ("history" as const);
  }
}

export const isTranslation = ({ system }: Seen) => system.startsWith("Translate");

function withHelpers(bot: TestBot, options: BotOptions) {
  const isIdle = async () => {
    const { db } = bot.store.database;
    const waiting = await db
      .selectFrom("help_posts")
      .select("message")
      .where("state", "<>", "done")
      .execute();
    return waiting.length === 0 && bot.bot.queue.size === 0;
  };
  const idle = () => expect.poll(isIdle, { timeout: 8000, interval: 20 }).toBe(true);
  return {
    ...bot,
    platform: bot.platform as DeskPlatform,
    idle,
    pings: () => bot.platform.posted.filter(({ pingStaff }) => pingStaff),
    /** Says something without addressing the bot, and waits for all that follows from it. */
    async remark(text: string, more: Partial<Incoming> = {}) {
      const message = await bot.say(text, { addressed: false, ...more });
      await idle();
      return message;
    },
    asStaff: (command: string, typed: Record<string, string> = {}, more = {}) =>
      bot.command(command, typed, { member: SAM, ...more }),
    restart: async () => withHelpers(await restart(bot, options), options),
  };
}

/** A bot whose GENERAL and FORUM are help desks, with English-speaking staff and two documents. */
export async function startDesk(given: BotOptions = {}) {
  const { folder } = knowledgeFolder({
    "lockers.md": `---\nurl: ${LOCKERS}\n---\n# Lockers\n\nA locker costs five yuan.`,
    "停车.md": "# 停车\n\n地下二层可以免费停车。",
  });
  const options = {
    platform: new DeskPlatform(),
    ...given,
    settings: { KNOWLEDGE_DIR: folder, ...given.settings },
  };
  const bot = await startBot(options);
  for (const place of [GENERAL, post("51")])
    await bot.command("helpdesk", { staff: "staff", language: "en" }, { may: MANAGER, place });
  return withHelpers(bot, options);
}
