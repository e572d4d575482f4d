// Lets `npm start` and `npm test` work on a fresh clone: installs and builds, but only what is out of date.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";

const modified = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

function run(command) {
  // Progress goes to standard error, so that the program's own output stays clean.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// A published package has no source, and is built already.
if (existsSync("src")) {
  const installed = "node_modules/.package-lock.json";
  if (modified(installed) < modified("package-lock.json") || !existsSync("node_modules/typescript")) {
    run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
    utimesSync(installed, new Date(), new Date());
  }
  const sources = readdirSync("src", { recursive: true }).map((name) => join("src", name));
  if (sources.some((path) => modified(path) > modified("dist/cli/main.js"))) run("npm run --silent build");
}
