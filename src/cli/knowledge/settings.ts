// Turns what the operator typed into a source.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { relative, sep } from "node:path";
import { SetupError } from "../../base/errors.js";
import { platformOf } from "../../base/id-list.js";
import { oneLine } from "../../base/text/clip.js";
import { shortId } from "../../base/text/short-id.js";
import type { Variables } from "../../config/environment.js";
import { channelIds } from "../../config/id-fields.js";
import { platformNamed } from "../../config/platform-names.js";
import { type Folders, liveSource, realFolder } from "../../knowledge/live-folder.js";
import {
  type Addressed,
  isSameName,
  MAX_NAME_LENGTH,
  nameFor,
  readAddress,
} from "../../knowledge/sources/address.js";
import { isWithin } from "../../knowledge/sources/folder.js";
import { MAX_SOURCES } from "../../knowledge/sources/limits.js";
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
  const { kind, address } = found;
  const own = stored.filter(({ server }) => server === undefined);
  const name = options.name === undefined ? undefined : oneLine(options.name);
  if (name !== undefined && (name === "" || name.length > MAX_NAME_LENGTH))
    throw new SetupError(texts.badName(MAX_NAME_LENGTH));
  const alike = own.filter((source) => source.kind === kind && source.address === address);
  const named = [live, ...own].find((source) => name !== undefined && isSameName(source.name, name));
  if (named && named.address !== address) throw new SetupError(texts.nameTaken(named.name));
  if (name === undefined && alike.length > 1)
    throw new SetupError(texts.whichOne(alike.map((one) => one.name).join(", ")));
  const earlier = kind === "live" ? live : name === undefined ? alike[0] : named;
  if (!earlier && own.length >= MAX_SOURCES.operator)
    throw new SetupError(texts.tooMany(MAX_SOURCES.operator));
  if (options.branch !== undefined && kind !== "git") throw new SetupError(texts.notGit);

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
    address,
    branch: options.branch ?? found.branch ?? earlier?.branch,
    include: readPatterns(options.include ?? found.include ?? earlier?.include),
    exclude: readPatterns(options.exclude ?? earlier?.exclude),
    linkBase: options.linkBase === undefined ? earlier?.linkBase : readLinkBase(options.linkBase),
    only: options.only ? readScope(options.only.join(",")) : (earlier?.only ?? []),
    login: readLogin(found, options.tokenEnv, config.DATA_DIR, variables) ?? earlier?.login,
    state: earlier?.state ?? newState(),
  };
}

/** No error here quotes what was typed as an address, since it may hold a token. */
function readFolder(typed: string, live: Source): Addressed {
  const texts = sourceTexts();
  const stats =
    typed.trim() && !typed.includes("://") ? statSync(typed, { throwIfNoEntry: false }) : undefined;
  if (!stats)
    throw new SetupError(/@|^[a-z][a-z+]+:/i.test(typed) ? texts.badAddress : texts.noFolder(typed));
  if (!stats.isDirectory()) throw new SetupError(texts.isAFile(typed));
  const address = realFolder(typed);
  if (address === live.address) return { kind: "live", address };
  // A scope on a part of KNOWLEDGE_DIR would hide nothing.
  const part = relative(live.address, address).replaceAll(sep, "/");
  if (isWithin(live.address, address) && !matcherOf(live.exclude)(part))
    throw new SetupError(texts.insideFolder(typed));
  return { kind: "folder", address };
}

function readPatterns(typed: readonly string[] = []): string[] {
  if (typed.length > MAX_PATTERNS || typed.some(({ length }) => length > MAX_PATTERN_LENGTH))
    throw new SetupError(sourceTexts().badPatterns(MAX_PATTERNS, MAX_PATTERN_LENGTH));
  // A comma inside braces is part of its pattern.
  const patterns = typed.flatMap((list) => list.split(/[,，](?![^{]*\})/)).map((pattern) => pattern.trim());
  if (patterns.some((pattern) => pattern.startsWith("!"))) throw new SetupError(sourceTexts().negated);
  return patterns.filter(Boolean);
}

function readLinkBase(typed: string): string | undefined {
  if (typed === "") return undefined;
  if (!/^https?:\/\/[^\s@/]+(?:\/\S*)?$/i.test(typed) || !URL.canParse(typed))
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
