// Lets `npm start` and `npm test` work on a fresh clone: installs and builds, but only what is out of date.
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";

/** Written after a build has succeeded, as a failed or interrupted one also leaves files. */
const BUILT = "dist/.built";

const modified = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
const packagesIn = (lock) => (existsSync(lock) ? JSON.parse(readFileSync(lock, "utf8")).packages : {});

/** Progress goes to standard error, so that the program's own output stays clean. */
function run(command, news) {
  // `npm run --silent` asks for quiet. The language is not known yet.
  if (process.stderr.isTTY || process.env.npm_config_loglevel !== "silent") console.error(news);
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled() {
  return Object.entries(packagesIn("package-lock.json")).every(([folder, { version, optional }]) => {
    if (folder === "" || optional) return true;
    const manifest = join(folder, "package.json");
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
  });
}

function isBuilt() {
  const sources = readdirSync("src", { recursive: true }).map((name) => join("src", name));
  return [...sources, "src", "tsconfig.json"].every((path) => modified(path) <= modified(BUILT));
}

// npm builds a git URL with a second install, which inherits -g and so replaces the folder that the first
// is about to fill with a link to this temporary clone. That folder is still empty only because package.json
// bundles a dependency: npm unpacks such a package before any other.
if (process.env.npm_config_global === "true" && basename(process.cwd()).startsWith("git-clone")) {
  const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
  const installed = join(process.env.npm_config_global_prefix, modules, process.env.npm_package_name);
  if (existsSync(installed) && realpathSync(installed) === realpathSync(".")) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

// A published package has no source, and is built already.
if (existsSync("src")) {
  // The flags undo what is inherited from NODE_ENV=production, `npm install -g` and `npm pack --dry-run`.
  if (!isInstalled())
    run(
      "npm ci --include=dev --global=false --location=project --dry-run=false --ignore-scripts --no-audit --no-fund --progress",
      "Installing packages, which takes a minute or two… / 正在安装依赖，大约需要一两分钟…",
    );
  if (!isBuilt()) {
    run("npm run --silent build", "Building… / 正在构建…");
    writeFileSync(BUILT, "");
  }
}
