// `liaobot member`. It works on the database, beside any running bot.

import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { messageOf, SetupError } from "../../base/errors.js";
import { createLogger } from "../../base/log.js";
import { isoTime } from "../../base/time/iso.js";
import { OPEN_IDS, SHAPES } from "../../config/id-shapes.js";
import { platformNamed } from "../../config/platform-names.js";
import type { Config } from "../../config/schema.js";
import { Eraser } from "../../conversation/erasure.js";
import { exportExchanges, exportRecords } from "../../conversation/export.js";
import { Hooks } from "../../conversation/hooks.js";
import { FEATURES } from "../../features/list.js";
import { hasStore, withStore } from "../../store/open.js";
import { sqlitePath } from "../../store/sqlite/database.js";
import type { Store } from "../../store/store.js";
import { storeTexts } from "../../store/texts.js";
import { print, printableJson, warn } from "../output.js";
import { memberTexts } from "./texts.js";

const log = createLogger("error", process.stderr);
const hooks = new Hooks(FEATURES, log);

export async function exportMember(config: Config, typed: string): Promise<void> {
  const member = readMemberId(typed);
  requireStore(config);
  await withStore(config, (store) =>
    pipeline(Readable.from(jsonOf(member, store), { highWaterMark: 1 }), process.stdout, { end: false }),
  );
}

export async function forgetMember(config: Config, typed: string): Promise<void> {
  const member = readMemberId(typed);
  requireStore(config);
  const turns = await eraseMember(config, member).catch((error: unknown) => {
    throw error instanceof SetupError ? error : new SetupError(memberTexts().unfinished(messageOf(error)), 1);
  });
  print(memberTexts().forgotten(member, turns));
  if (turns === 0) warn(memberTexts().noExchanges(member));
}

/** Does what `/forget` does, and resolves to the number of turns erased. */
export function eraseMember(config: Config, member: string): Promise<number> {
  return withStore(config, async (store) => {
    // A clock that is behind the bot's would date the erasure before the messages that it has to cover.
    const lastSeen = (await store.lastSeen.get()) ?? 0;
    const now = (): number => Math.max(Date.now(), lastSeen);
    const eraser = new Eraser({
      store,
      log,
      now,
      isOutside: true,
      eraseInFeatures: (erasure, tables): Promise<boolean> => hooks.erase(erasure, tables, now()),
    });
    return eraser.erase({ kind: "member", member });
  });
}

/** The export, in pieces that together are one JSON object. */
export async function* jsonOf(member: string, store: Store): AsyncGenerator<string> {
  const records = {
    member,
    exportedAt: isoTime(Date.now()),
    ...(await exportRecords(member, store)),
    ...(await hooks.export(member, store)),
  };
  yield `${printableJson(records, 2).replace(/\n}$/, "")},\n  "exchanges": [`;
  let count = 0;
  for await (const exchange of exportExchanges(member, store))
    yield `${count++ > 0 ? "," : ""}${`\n${printableJson(exchange, 2)}`.replaceAll("\n", "\n    ")}`;
  yield "\n  ]\n}\n";
  if (count === 0) warn(memberTexts().noExchanges(member));
}

/** A name or a phone number would match nobody, and look as if all had been erased. */
function readMemberId(typed: string): string {
  const [, prefix = "", id = ""] = /^([a-z]+):([\w-]{1,128})$/i.exec(typed.normalize("NFKC").trim()) ?? [];
  const platform = prefix.toLowerCase();
  const name = platformNamed(platform);
  const fits = name ? (SHAPES[name]?.person ?? OPEN_IDS[name]?.shape)?.test(id) : platform === "terminal";
  if (!fits) throw new SetupError(memberTexts().badId);
  return `${platform}:${id}`;
}

/** In a new database nothing would be found, which would look as if all had been erased. */
function requireStore(config: Config): void {
  if (!hasStore(config)) throw new SetupError(storeTexts().absent(sqlitePath(config.DATA_DIR)), 1);
}
