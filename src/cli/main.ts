#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { messageOf, SetupError, StartError } from "../base/errors.js";

// Each subcommand is loaded only when it is called, and resolves to its exit code.

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
let exitCode = 0;

async function exitWith(code: Promise<number>): Promise<void> {
  exitCode = await code;
}

const program = new Command("liaobot")
  .description("A Chinese/English AI chatbot. Settings come from the environment, then from ./.env.")
  .version(version)
  .showHelpAfterError("Run it with --help to see how it is called.")
  .hook("preAction", async () => (await import("./settings.js")).adoptOperatorLocale())
  .exitOverride();

program
  .command("start")
  .description("run the bot on every platform that has a token")
  .action(async () => exitWith((await import("./start.js")).start()));

program
  .command("chat")
  .description("talk to the bot in this terminal; piped input gets one answer a line")
  .action(async () => exitWith((await import("./chat.js")).chat()));

program
  .command("search")
  .description("search the knowledge folder; needs no chat model")
  .argument("[query...]", "without it, one query a line is read from standard input")
  .option("--json", "print the best five as one line of JSON a query")
  .action(async (words: string[], { json = false }: { json?: boolean }) => {
    const { config } = (await import("./settings.js")).readSettings([]);
    const { KNOWLEDGE_DIR: folder, DATA_DIR: dataDir } = config;
    const query = words.length > 0 ? words.join(" ") : undefined;
    await exitWith((await import("./search.js")).runSearch({ folder, dataDir, query, json, config }));
  });

program
  .command("init")
  .description("ask for the token, provider and key, check them, and write .env")
  .action(async () => exitWith((await import("./init.js")).init()));

program
  .command("doctor")
  .description("check the settings and everything that they name, with a fix for each failure")
  .option("--live", "also try each model with a few real calls, for at most $0.50 a model")
  .action(async (options: { live?: boolean }) => exitWith((await import("./doctor.js")).doctor(options)));

program
  .command("health")
  .description("ask the running bot's /healthz, and exit 0 if it is healthy")
  .action(async () => exitWith((await import("./health.js")).health()));

program
  .command("stats")
  .description("print the dashboard's headline figures")
  .option("--json", "print them as JSON")
  .option("--days <days>", "how far back to look", "7")
  .action(async (options: { json?: boolean; days: string }) =>
    exitWith((await import("./stats.js")).stats(options)),
  );

program
  .command("backup")
  .description("copy all data to one file, also while the bot runs")
  .argument("[file]", "where to write it; by default a new file in DATA_DIR/backups")
  .action(async (file: string | undefined) => exitWith((await import("./backup.js")).backup(file)));

program
  .command("restore")
  .description("check a backup and put it in place, with the bot stopped")
  .argument("<file>", "a file made by the backup command")
  .option("--force", "replace the data that is there, after saving a copy of it")
  .action(async (file: string, options: { force?: boolean }) =>
    exitWith((await import("./restore.js")).restore(file, options)),
  );

program
  .command("move-to-postgres")
  .description("copy the SQLite data in DATA_DIR to DATABASE_URL, and verify the copy")
  .action(async () => exitWith((await import("./move-to-postgres.js")).moveToPostgres()));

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
