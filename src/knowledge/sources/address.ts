// What people type to name a source.
import { basename } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import type { SourceSettings } from "../../store/tables/sources.js";
import { MAX_NAME_LENGTH } from "./limits.js";
import { type Login, loginOf } from "./login.js";
import { normalPath } from "./site/scope.js";

const MAX_ADDRESS_LENGTH = 1000;
/** A repository's own page, or one of its folders, on a host whose pages cannot be crawled as documents. */
const REPOSITORY_PAGE = /^(\/[^/]+\/[^/]+?)(?:\/(?:-\/)?(?:tree|blob|src\/branch)\/([^/]+)(?:\/(.+?))?)?\/?$/;
const GIT_HOSTS = ["github.com", "gitlab.com", "gitee.com", "codeberg.org"];
const TOKEN_IN_QUERY = /[?&](?:(?:(?:access|private|auth|api)[-_]?)?token|api[-_]?key|password|secret)=/i;

type Located = Pick<SourceSettings, "kind" | "address">;

export type Addressed = Pick<SourceSettings, "kind" | "address" | "branch"> & {
  include?: string[];
  login?: Login;
};

/** A site or a repository. Undefined if it is no http or https address. */
export function readAddress(typed: string): Addressed | undefined {
  const bare = typed
    .trim()
    .replace(/[。，；！]+$/, "")
    .replace(/^[<"“「](.*)[>"”」]$/, "$1");
  // A path may really hold full-width characters, unless all of the address was typed that way.
  const text = /^https?[:：]\/\//i.test(bare) ? bare.replace(/[:：]/, ":") : bare.normalize("NFKC");
  const url = URL.parse(text);
  if (!url || text.length > MAX_ADDRESS_LENGTH || !/^https?:\/\/\S+$/i.test(text)) return undefined;
  const secret = [url.username, url.password]
    .filter(Boolean)
    .map((part) => percentDecode(part))
    .join(":");
  const login = secret ? loginOf(secret) : undefined;
  const fragment = percentDecode(url.hash.slice(1)) || undefined;
  const path = url.pathname.replace(/\/+$/, "");
  if (path.endsWith(".git")) return { kind: "git", address: url.origin + path, branch: fragment, login };
  const [, repository, branch, folder] =
    (GIT_HOSTS.includes(url.hostname) && REPOSITORY_PAGE.exec(path)) || [];
  if (!repository) return { kind: "site", address: url.origin + url.pathname + url.search, login };
  const include = folder ? [`/${percentDecode(folder)}`] : undefined;
  return {
    kind: "git",
    address: `${url.origin}${repository}.git`,
    branch: branch && percentDecode(branch),
    include,
    login,
  };
}

/** A query is stored in the clear, and cited to members in every link. */
export function hasTokenInQuery({ kind, address }: Located): boolean {
  return kind === "site" && TOKEN_IN_QUERY.test(address);
}

/** What all the spellings of an address have in common. Its documents' paths follow it after a slash. */
export function rootOf({ kind, address }: Located): string {
  if (kind !== "site" && kind !== "git") return address;
  const { host, hostname, pathname, search } = new URL(address);
  const path = normalPath(pathname).replace(/\.html?$/i, "");
  return host.replace(/^www\./, "") + (GIT_HOSTS.includes(hostname) ? path.toLowerCase() : path) + search;
}

export function isSameAddress(one: Located, other: Located): boolean {
  return one.kind === other.kind && rootOf(one) === rootOf(other);
}

/** The source of this name, or else all that have this address. */
export function sourcesCalled<T extends Located & { name: string }>(
  typed: string,
  sources: readonly T[],
): T[] {
  const named = sources.find(({ name }) => isSameName(name, typed));
  const found = readAddress(typed);
  return named
    ? [named]
    : sources.filter((one) => (found ? isSameAddress(one, found) : one.address === typed));
}

/** A name for a source that was given none, which is not one of `taken`. */
export function nameFor({ kind, address }: Located, taken: readonly string[]): string {
  const url = kind === "site" || kind === "git" ? new URL(address) : undefined;
  const words =
    kind === "site"
      ? `${url?.hostname}${percentDecode(url?.pathname ?? "")}`
      : basename(url ? percentDecode(url.pathname) : address, ".git");
  const name =
    words
      .replace(/[^\p{L}\p{N}._]+/gu, "-")
      .slice(0, MAX_NAME_LENGTH - 5)
      .toWellFormed()
      .replace(/^-|-$/g, "") || kind;
  for (let count = 1; ; count++) {
    const numbered = count === 1 ? name : `${name}-${count}`;
    if (!taken.some((other) => isSameName(other, numbered))) return numbered;
  }
}

export function isSameName(one: string, other: string): boolean {
  const folded = (name: string): string => name.normalize("NFKC").trim().toLowerCase();
  return folded(one) === folded(other);
}
