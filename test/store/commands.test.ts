import { watch } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { backUp } from "../../src/store/backup/backup.js";
import { restoreBackup } from "../../src/store/backup/restore.js";
import { scratchFolder } from "../support/folder.js";
import { launch } from "../support/program.js";
import { setStage } from "../support/stage.js";
import { contentOf, fill, open, turn } from "./samples.js";

describe("liaobot backup and restore", () => {
  it("save a running bot's conversation, and bring it back once the bot has stopped", async () => {
    const { discord, claude, start, spawn } = await setStage();
    claude.respondWith(() => "好的");
    const bot = await start();
    await discord.answerTo(discord.ask("我叫小梅", { files: [{ name: "a.txt", content: "附件内容" }] }));
    const backup = spawn(["backup"]);
    expect(await backup.exited).toBe(0);
    const file = backup.output.stdout.trim();
    expect(file).toMatch(/^data.backups.liaobot-.*\.db$/);
    const later = discord.ask("备份之后");
    await discord.answerTo(later);
    discord.deleteMessage(later, { silent: true });

    const refused = spawn(["restore", "--force", file]);
    expect(await refused.exited).toBe(1);
    expect(refused.output.stderr).toContain("Stop it first");
    // A kill leaves a write-ahead log behind, which must not be applied to the restored file.
    await bot.kill();
    const restore = spawn(["restore", "--force", file]);
    expect(await restore.exited).toBe(0);
    expect(restore.output.stdout).toMatch(/attachments: 1.*turns: 1\b[\s\S]*before-restore/);

    await start();
    await discord.answerTo(discord.ask("我叫什么？"));
    const { allText } = claude.requests.at(-1) ?? {};
    expect(allText).toContain("我叫小梅");
    expect(allText).toContain("附件内容");
    expect(allText).not.toContain("备份之后");
  }, 60_000);

  it("leave the old data or the new, whole, when a restore is killed", async () => {
    const [source, target] = [{ DATA_DIR: scratchFolder() }, { DATA_DIR: scratchFolder() }];
    const [original, old] = [await open(source), await open(target)];
    const file = join(source.DATA_DIR, "backup.db");
    await fill(original);
    await backUp(source, file);
    await old.turns.insert(turn("old"), "bot");
    const whole = [await contentOf(old), await contentOf(original)];
    await old.database.close();

    const restore = launch(["restore", "--force", file], { cwd: target.DATA_DIR, env: target });
    const watcher = watch(target.DATA_DIR, (_, name) => name?.endsWith(".partial") && void restore.kill());
    await restore.exited.finally(() => watcher.close());
    const after = await open(target);
    expect(whole).toContainEqual(await contentOf(after));
    await after.database.close();
    await restoreBackup(target, file, true);
    expect(await contentOf(await open(target))).toEqual(whole[1]);
  });
});
