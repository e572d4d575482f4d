#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { messageOf, SetupError, StartError } from "../base/errors.js";
import { VERSION } from "../base/version.js";
import type { EvalOptions } from "./eval/command.js";
import { helpTexts } from "./help-texts.js";
import type { AddOptions } from "./knowledge/settings.js";
import type { LoadedSettings } from "./settings.js";

// Each subcommand is loaded only when it is called, and those with an exit code of their own resolve to it.

let exitCode = 0;

async function exitWith(code: Promise<number>): Promise<void> {
  exitCode = await code;
}

const args = process.argv.slice(2);
if (args.length === 0 || args.some((word) => /^(-h|--help|help)$/.test(word))) {
  // Help is shown even if .env cannot be read.
  await import("./settings.js")
    .then(({ adoptOperatorLocale }) => adoptOperatorLocale())
    .catch(() => undefined);
}
const texts = helpTexts();
const headings: Record<string, string> = texts.headings;

const program = new Command("liaobot")
  .description(texts.program)
  .version(VERSION, "-V, --version", texts.version)
  .helpOption("-h, --help", texts.help)
  .helpCommand("help [command]", texts.help)
  .configureHelp({ styleTitle: (title) => headings[title] ?? title })
  // The value of a mistyped option may be a token.
  .configureOutput({ outputError: (text, write) => write(text.replace(/('--[\w-]+)=.*'/, "$1'")) })
  .showHelpAfterError("Run it with --help to see how it is called.")
  .hook("preAction", async () => (await import("./settings.js")).adoptOperatorLocale())
  .exitOverride();

program
  .command("start")
  .description(texts.start)
  .action(async () => {
    // `require` loads the bot's hundreds of files a tenth faster. Node 22 can do that only from 22.12.
    const { start }: typeof import("./start.js") = process.features.require_module
      ? createRequire(import.meta.url)("./start.js")
      : await import("./start.js");
    await start();
  });

program
  .command("chat")
  .description(texts.chat)
  .action(async () => (await import("./chat.js")).chat());

program
  .command("search")
  .description(texts.search)
  .argument("[query...]", texts.query)
  .option("--json", texts.searchJson)
  .action(async (words: string[], { json = false }: { json?: boolean }) => {
    const { config } = (await import("./settings.js")).readSettings([]);
    const query = words.length > 0 ? words.join(" ") : undefined;
    await exitWith((await import("./search.js")).runSearch(config, query, json));
  });

const knowledge = program
  .command("knowledge")
  .description(texts.knowledge)
  .helpCommand("help [command]", texts.help);
const settings = async (): Promise<LoadedSettings> => (await import("./settings.js")).readSettings([]);
const sources = (): Promise<typeof import("./knowledge/commands.js")> => import("./knowledge/commands.js");
const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

knowledge
  .command("add")
  .description(texts.add)
  .argument("<source>", texts.source)
  .option("--name <name>", texts.sourceName)
  .option("--include <glob>", texts.include, repeatable)
  .option("--exclude <glob>", texts.exclude, repeatable)
  .option("--link-base <url>", texts.linkBase)
  .option("--only <ids>", texts.only, repeatable)
  .option("--branch <name>", texts.branch)
  .option("--token-env <variable>", texts.tokenEnv)
  .action(async (source: string, options: AddOptions) =>
    exitWith((await sources()).add(await settings(), source, options)),
  );

knowledge
  .command("list")
  .description(texts.list)
  .option("--json", texts.statsJson)
  .action(async ({ json = false }: { json?: boolean }) =>
    (await import("./knowledge/list.js")).list((await settings()).config, json),
  );

knowledge
  .command("sync")
  .description(texts.sync)
  .argument("[name]", texts.syncName)
  .action(async (name: string | undefined) => exitWith((await sources()).syncNow(await settings(), name)));

knowledge
  .command("remove")
  .description(texts.remove)
  .argument("<name>", texts.removeName)
  .action(async (name: string) => (await sources()).remove(await settings(), name));

program
  .command("eval")
  .description(texts.eval)
  .argument("<file>", texts.evalFile)
  .option("--in <platform:id>", texts.evalIn)
  .option("--max-usd <dollars>", texts.maxUsd, "2")
  .option("--json", texts.evalJson)
  .action(async (file: string, options: EvalOptions) =>
    exitWith((await import("./eval/command.js")).evaluate(file, options)),
  );

const member = program.command("member").description(texts.member).helpCommand("help [command]", texts.help);
const members = (): Promise<typeof import("./member/commands.js")> => import("./member/commands.js");

member
  .command("export")
  .description(texts.memberExport)
  .argument("<id>", texts.memberId)
  .action(async (id: string) => (await members()).exportMember((await settings()).config, id));

member
  .command("forget")
  .description(texts.memberForget)
  .argument("<id>", texts.memberId)
  .action(async (id: string) => (await members()).forgetMember((await settings()).config, id));

program
  .command("init")
  .description(texts.init)
  .action(async () => exitWith((await import("./init.js")).init()));

program
  .command("doctor")
  .description(texts.doctor)
  .option("--live", texts.live)
  .action(async (options: { live?: boolean }) => exitWith((await import("./doctor.js")).doctor(options)));

program
  .command("health")
  .description(texts.health)
  .action(async () => (await import("./health.js")).health());

program
  .command("stats")
  .description(texts.stats)
  .option("--json", texts.statsJson)
  .option("--days <days>", texts.days, "7")
  .action(async (options: { json?: boolean; days: string }) => (await import("./stats.js")).stats(options));

program
  .command("backup")
  .description(texts.backup)
  .argument("[file]", texts.backupFile)
  .action(async (file: string | undefined) => (await import("./backup.js")).backup(file));

program
  .command("restore")
  .description(texts.restore)
  .argument("<file>", texts.restoreFile)
  .option("--force", texts.force)
  .action(async (file: string, options: { force?: boolean }) =>
    (await import("./backup.js")).restore(file, options),
  );

program
  .command("move-to-postgres")
  .description(texts.move)
  .action(async () => (await import("./backup.js")).moveToPostgres());

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  process.stderr.write(`liaobot: ${error instanceof StartError ? error.forOperator : messageOf(error)}\n`);
  return error instanceof SetupError ? error.exitCode : 1;
}

// A closed pipe, as in `liaobot search | head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit(0);
});
await program.parseAsync().catch((error: unknown) => {
  exitCode = exitCodeOf(error);
});
// An operator's tool may have left a timer or a socket open, so the exit is explicit, once all is written.
process.stderr.write("", () => process.stdout.write("", () => process.exit(exitCode)));
