// Whatever one member does, another member's answer is late by no more than a second.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Channel } from "../../test/support/discord/server.js";
import type { Reply, RequestView } from "../../test/support/model-server/types.js";
import { pdfOf, printed } from "../../test/support/pdf.js";
import { PNG } from "../../test/support/picture.js";
import { type Chat, startTelegramServer, type TelegramServer } from "../../test/support/telegram/server.js";
import type { Row } from "../report.js";
import { INSTANT, now, type Question, type Rig, type RigOptions, STREAMED } from "../rig.js";
import { storeTurns, times, until, withDefaults } from "./stage.js";

const LATEST_MS = 1000;
const FLOOD = "flood";
const CALCULATE = { text: "What is 6*7?" };

/** The other member's sum takes a tool call. Whatever says FLOOD gets `forFlood`. */
function respond({ claude }: Rig, forFlood: (request: RequestView) => Reply = () => INSTANT) {
  claude.respondWith((request) => {
    if (request.lastUserText.includes(FLOOD)) return forFlood(request);
    const needsTool = request.lastUserText.includes(CALCULATE.text) && request.toolResults.length === 0;
    return needsTool ? { calls: [{ name: "calculate", input: { expression: "6*7" } }] } : STREAMED;
  });
}

/**
 * Times a new member's answer in an idle place, and then another's once `disturb` has resolved.
 * @param ask resolves when the answer stands
 */
async function lateness(
  rig: Rig,
  name: string,
  ask: (isDisturbed: boolean) => Promise<unknown>,
  disturb: () => Promise<unknown>,
): Promise<Row[]> {
  const timed = async (isDisturbed: boolean) => {
    const askedAt = now();
    await ask(isDisturbed);
    return now() - askedAt;
  };
  await timed(false);
  // An idle bot lets its parser process go, so a member who comes alone waits for a new one too.
  await sleep(1200);
  const reference = await timed(false);
  await rig.sample();
  await disturb();
  const measured = await timed(true);
  const target = { text: "at most 1 s more", isMet: measured - reference <= LATEST_MS };
  return [{ name, unit: "ms", reference, measured, target, block: (await rig.sample()).block }];
}

/** The other member asks in the channel that the default member disturbs. */
function onDiscord({ discord, turn }: Rig, question: Question) {
  return (isDisturbed: boolean) =>
    turn(isDisturbed ? discord.channel : discord.addChannel(), discord.addUser("Other"), question);
}

function flood({ discord }: Rig, channel: Channel = discord.addChannel(), files?: Question["files"]) {
  discord.ask(FLOOD, { channel, files });
}

async function hungTools() {
  let hanging = 0;
  const service = createServer(() => hanging++);
  await once(service.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(service.address() as AddressInfo).port}`;
  let towns = 0;
  const calls = () => times(32, () => ({ name: "get_weather", input: { city: `Town ${towns++}` } }));
  return withDefaults({ settings: { OPEN_METEO_URL: url, OPEN_METEO_GEOCODING_URL: url } }, (rig) => {
    respond(rig, () => ({ calls: calls() }));
    return lateness(rig, "a sum, while 96 calls of another's hang", onDiscord(rig, CALCULATE), async () => {
      times(3, () => flood(rig));
      await until("the calls to hang", () => towns === 96 && hanging >= 8);
      await sleep(500);
    });
  }).finally(() => service.close());
}

function quickCalls() {
  return withDefaults({}, (rig) => {
    let made = 0;
    respond(rig, ({ toolChoice }) =>
      toolChoice === "none"
        ? INSTANT
        : { calls: times(32, () => ({ name: "calculate", input: { expression: `1+${made++}` } })) },
    );
    return lateness(
      rig,
      "a sum, while another makes 960 quick calls",
      onDiscord(rig, CALCULATE),
      async () => {
        times(3, () => flood(rig));
        // By now one member's part of the minute's 600 has run out.
        await until("the calls", () => made > 450);
      },
    );
  });
}

function slowPdfs() {
  const page = times(4000, (n) => printed("word", n % 500, n % 700)).join("");
  const content = pdfOf(times(20, () => page));
  const files = times(10, (n) => ({ name: `${n}.pdf`, content }));
  const own = [
    { name: "notes.txt", content: "Buy tea." },
    { name: "note.pdf", content: pdfOf([printed("Buy tea.")]) },
  ];
  return withDefaults({}, (rig) => {
    respond(rig);
    const downloads = () =>
      rig.discord.requests.filter(({ route }) => route.includes("/attachments/")).length;
    return lateness(rig, "two small files, behind 30 slow PDFs", onDiscord(rig, { files: own }), async () => {
      const before = downloads();
      times(3, () => flood(rig, undefined, files));
      await until("the downloads", () => downloads() >= before + 6);
    });
  });
}

/** The default member sends `count` of one command at once. */
function commandFlood(
  name: string,
  count: number,
  command: [string, Record<string, string>?],
  options: RigOptions,
) {
  return withDefaults(options, (rig) =>
    lateness(rig, name, onDiscord(rig, {}), async () => {
      // One that is not acknowledged in time is reported by the stand-in.
      await Promise.race(times(count, () => rig.discord.command(...command).catch(() => undefined)));
    }),
  );
}

const commands = () => commandFlood("an answer, amid 120 `/trace`", 120, ["trace", { mode: "off" }], {});

const exports = () =>
  commandFlood("an answer, amid 40 `/history` exports of 7 MB", 40, ["history", { export: "markdown" }], {
    seed: (dataDir, discord) =>
      storeTurns(dataDir, discord, { channel: discord.channel.id, count: 2000, answerLength: 1200 }),
  });

function reminders() {
  return withDefaults({}, (rig) => {
    let [set, dueAt] = [0, 0];
    respond(rig, () => {
      if (set === 50) return INSTANT;
      dueAt ||= Date.now() + 5000;
      const input = () => ({ reminder_text: `DUE ${set++}`, remind_at_iso: new Date(dueAt).toISOString() });
      return { calls: times(25, () => ({ name: "set_reminder", input: input() })) };
    });
    const sent = () => rig.discord.botMessages().filter(({ pings, replyTo }) => !replyTo && pings.length > 0);
    return lateness(rig, "an answer, amid 50 reminders in its channel", onDiscord(rig, {}), async () => {
      flood(rig, rig.discord.channel);
      await until("the reminders", () => sent().length >= 3);
    });
  });
}

/** The other member asks in the group that the default member disturbs. */
async function onTelegram(name: string, disturb: (telegram: TelegramServer) => void) {
  const telegram = await startTelegramServer({ privacyMode: false });
  const askIn = (chat: Chat) => {
    const question = telegram.ask("What is rate limiting?", { chat, from: telegram.addUser("Other") });
    return telegram.waitFor(() => telegram.repliesTo(question).some(({ text }) => text.endsWith("END")));
  };
  // With the private chat open, the bot has somewhere to send what the group has no room for.
  telegram.dm().open = true;
  return withDefaults({ settings: { ...telegram.env, ALLOWED_GUILDS: "telegram:*" } }, async (rig) => {
    const ask = (isDisturbed: boolean) => askIn(isDisturbed ? telegram.group : telegram.addGroup());
    const rows = await lateness(rig, name, ask, async () => disturb(telegram));
    if (telegram.violations[0]) throw new Error(`It broke Telegram's rules: ${telegram.violations[0]}`);
    return rows;
  }).finally(() => telegram.close());
}

const trace = () =>
  onTelegram("an answer, after 45 `/trace` in its Telegram group", ({ say, group }) =>
    times(45, () => say("/trace off", { chat: group })),
  );

const albums = () =>
  onTelegram("an answer, after 80 albums in its Telegram group", ({ say, group, upload }) => {
    const photo = [{ ...upload(PNG), width: 64, height: 64 }];
    times(160, (n) => say("", { chat: group, extra: { photo, media_group_id: `${n >> 1}` } }));
  });

export const FAIRNESS = {
  hung: hungTools,
  calls: quickCalls,
  pdfs: slowPdfs,
  commands,
  exports,
  reminders,
  trace,
  albums,
};
