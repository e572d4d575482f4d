// Turns what the operator typed into a source.

import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, relative, sep } from "node:path";
import { SetupError } from "../../base/errors.js";
import { platformOf } from "../../base/id-list.js";
import { oneLine } from "../../base/text/clip.js";
import { shortId } from "../../base/text/short-id.js";
import type { Variables } from "../../config/environment.js";
import { channelIds } from "../../config/id-fields.js";
import { platformNamed } from "../../config/platform-names.js";
import { PLACEHOLDER } from "../../knowledge/documents/link-base.js";
import { type Folders, liveSource, realFolder } from "../../knowledge/live-folder.js";
import {
  type Addressed,
  hasTokenInQuery,
  isSameAddress,
  isSameName,
  nameFor,
  readAddress,
  rootOf,
} from "../../knowledge/sources/address.js";
import { isWithin } from "../../knowledge/sources/folder.js";
import { MAX_NAME_LENGTH, MAX_SOURCES } from "../../knowledge/sources/limits.js";
import { seal } from "../../knowledge/sources/login.js";
import { matcherOf } from "../../knowledge/sources/patterns.js";
import { newState, type Source } from "../../store/tables/sources.js";
import { sourceTexts } from "./texts.js";

const MAX_PATTERNS = 100;
const MAX_PATTERN_LENGTH = 500;

export interface AddOptions {
  name?: string;
  include?: string[];
  exclude?: string[];
  linkBase?: string;
  only?: string[];
  branch?: string;
  tokenEnv?: string;
}

/**
 * The source that `add` makes or changes. An option that is not given stays as it is, so that adding a source
 * again cannot open it to more places by an oversight. Throws a SetupError.
 */
export function sourceToAdd(
  typed: string,
  options: AddOptions,
  stored: readonly Source[],
  { config, variables }: { config: Folders; variables: Variables },
): Source {
  const texts = sourceTexts();
  const live = liveSource(stored, config);
  const found = readAddress(typed) ?? readFolder(typed, live);
  const { kind } = found;
  if (hasTokenInQuery(found)) throw new SetupError(texts.tokenInQuery);
  const own = stored.filter(({ server }) => server === undefined);
  const name = options.name === undefined ? undefined : oneLine(options.name);
  if (name !== undefined && (name === "" || name.length > MAX_NAME_LENGTH))
    throw new SetupError(texts.badName(MAX_NAME_LENGTH));
  const alike = own.filter((source) => isSameAddress(source, found));
  const named = [live, ...own].find((source) => name !== undefined && isSameName(source.name, name));
  if (named && !isSameAddress(named, found)) throw new SetupError(texts.nameTaken(named.name));
  if (name === undefined && alike.length > 1)
    throw new SetupError(texts.whichOne(alike.map((one) => one.name).join(", ")));
  const earlier = kind === "live" ? live : name === undefined ? alike[0] : named;
  if (!earlier && own.length >= MAX_SOURCES.operator)
    throw new SetupError(texts.tooMany(MAX_SOURCES.operator));
  if (options.branch !== undefined && kind !== "git") throw new SetupError(texts.notGit);
  const login = readLogin(found, options.tokenEnv, config.DATA_DIR, variables);

  return {
    id: earlier?.id ?? shortId(randomUUID(), 12),
    server: undefined,
    name:
      name ??
      earlier?.name ??
      nameFor(
        found,
        [live, ...own].map((source) => source.name),
      ),
    kind,
    // A token stays with the scheme and host that it was given for.
    address: earlier?.login && !login ? earlier.address : found.address,
    branch: options.branch ?? found.branch ?? earlier?.branch,
    include: readPatterns(options.include, found) ?? found.include ?? earlier?.include ?? [],
    exclude: readPatterns(options.exclude, found) ?? earlier?.exclude ?? [],
    linkBase: options.linkBase === undefined ? earlier?.linkBase : readLinkBase(options.linkBase),
    only: options.only ? readScope(options.only.join(",")) : (earlier?.only ?? []),
    login: login ?? earlier?.login,
    state: earlier?.state ?? newState(),
  };
}

/** A shell leaves `~` as it is inside quotes. */
export function folderAt(typed: string): string {
  return realFolder(typed.replace(/^~(?=$|[/\\])/, homedir));
}

/** No error here quotes what was typed as an address, since it may hold a token. */
function readFolder(typed: string, live: Source): Addressed {
  const texts = sourceTexts();
  const address = folderAt(typed);
  if (!typed.trim() || !existsSync(address))
    throw new SetupError(/[@?]|^[a-z][a-z+]+:/i.test(typed) ? texts.badAddress : texts.noFolder(typed));
  if (!statSync(address).isDirectory()) throw new SetupError(texts.isAFile(typed));
  if (address === live.address) return { kind: "live", address };
  // A scope on a part of KNOWLEDGE_DIR would hide nothing.
  const part = relative(live.address, address).replaceAll(sep, "/");
  if (isWithin(live.address, address) && !matcherOf(live.exclude)(part))
    throw new SetupError(texts.insideFolder(typed));
  return { kind: "folder", address };
}

function readPatterns(typed: readonly string[] | undefined, source: Addressed): string[] | undefined {
  if (!typed) return undefined;
  if (typed.length > MAX_PATTERNS || typed.some(({ length }) => length > MAX_PATTERN_LENGTH))
    throw new SetupError(sourceTexts().badPatterns(MAX_PATTERNS, MAX_PATTERN_LENGTH));
  // A comma inside braces is part of its pattern.
  const patterns = typed
    .flatMap((list) => list.split(/[,，、;；](?![^{]*\})/))
    .map((pattern) => pattern.trim());
  if (patterns.some((pattern) => pattern.startsWith("!"))) throw new SetupError(sourceTexts().negated);
  for (const pattern of patterns) {
    const rest = afterOwnPath(pattern.replaceAll("\\", "/"), source);
    if (rest) throw new SetupError(sourceTexts().repeatsPath(`/${rest}`));
  }
  return patterns.filter(Boolean);
}

/** What a pattern has after the source's own path. One that repeats that path would match nothing. */
function afterOwnPath(pattern: string, source: Addressed): string | undefined {
  const { kind, address } = source;
  if (kind === "git") return undefined;
  if (kind === "site") {
    const root = `${rootOf(source)}/`;
    const page = readAddress(pattern) ?? readAddress(`${new URL(address).origin}/${pattern}`);
    const path = page ? rootOf(page) : "";
    const isFromRoot = root.indexOf("/") === root.length - 1 && !readAddress(pattern);
    return path.startsWith(root) && !isFromRoot ? path.slice(root.length) : undefined;
  }
  const path = folderAt(pattern);
  const isFromInside = !isAbsolute(pattern) && isWithin(address, process.cwd());
  return isWithin(address, path) && !isFromInside ? relative(address, path).replaceAll(sep, "/") : undefined;
}

function readLinkBase(typed: string): string | undefined {
  if (typed === "") return undefined;
  if (
    !/^https?:\/\/[^\s@/]+(?:\/\S*)?$/i.test(typed) ||
    !URL.canParse(typed) ||
    /[{}]/.test(typed.replace(PLACEHOLDER, ""))
  )
    throw new SetupError(sourceTexts().badLinkBase);
  return typed;
}

function readScope(typed: string): string[] {
  if (typed.trim().toLowerCase() === "all") return [];
  const { data: ids = [] } = channelIds.safeParse(typed);
  const isKnown = (id: string): boolean => platformNamed(platformOf(id) ?? "discord") !== undefined;
  if (ids.length === 0 || !ids.every(isKnown)) throw new SetupError(sourceTexts().badScope);
  return ids;
}

function readLogin(
  { kind, login }: Addressed,
  variable: string | undefined,
  dataDir: string,
  variables: Variables,
): Source["login"] {
  if (variable === undefined) return login && seal(login, dataDir);
  // What was typed may be the token itself, so it is not quoted.
  if (!variables[variable]?.trim() || (kind !== "git" && kind !== "site"))
    throw new SetupError(sourceTexts().noVariable);
  return { variable };
}
