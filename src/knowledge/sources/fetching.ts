// What a site, a repository and a folder have in common: a job goes in, and findings come out.
import type { Document } from "../documents/document.js";
import type { Patterns } from "./patterns.js";
import type { Problem } from "./problem-texts.js";

export interface SourceLimits {
  documents: number;
  /** What one sync may download. */
  downloadBytes: number;
  /** The text of all documents. */
  textBytes: number;
  /** How many links a site's page may lie from the given address. */
  depth: number;
  /** For one sync. */
  ms: number;
}

/** It crosses to another process, so it is plain data. */
export interface FetchJob extends Patterns {
  kind: "site" | "git" | "folder";
  /** Without a login. */
  address: string;
  branch?: string | undefined;
  linkBase?: string | undefined;
  /** Sent to the address's own origin, and nowhere else. */
  login?: { username: string; password: string } | undefined;
  /** An operator's source may have a private address. A manager's passes the link guard. */
  isOperators: boolean;
  network: {
    HTTPS_PROXY?: string | undefined;
    NO_PROXY?: string | undefined;
    LINK_ALLOWED_HOSTS: readonly string[];
  };
  /** The least time between two requests to a site. 0 turns pacing off. */
  paceMs: number;
  limits: SourceLimits;
  /** An empty folder, deleted when the job ends. */
  scratch: string;
  /** Real paths that a folder's scan stays out of. */
  closedFolders: readonly string[];
  /** The version of each stored document, by path. */
  known: ReadonlyMap<string, string>;
  /** The `end.version` of the last sync. Absent if that did not finish, or the source's options have changed. */
  version?: string | undefined;
}

/** One file that is already here. Its only finding is `document` or `skipped`. */
export interface FileJob {
  kind: "file";
  path: string;
  bytes: Buffer;
}

/** A stored document that no finding names has gone, but only if `end` comes. */
export type Found =
  /** How many documents there are, as far as is known yet. */
  | { kind: "total"; count: number }
  | { kind: "document"; path: string; version: string; document: Document }
  /** With a version if it has a new one. */
  | { kind: "unchanged"; path: string; version?: string }
  /** It is there, and gives no text. */
  | { kind: "skipped"; path: string; reason: string }
  /** It could not be fetched this time, so what is stored of it stays. */
  | { kind: "failed"; path: string; reason: string }
  | { kind: "end"; version: string };

/** Ends a sync. Neither part may hold a secret. */
export class SourceError extends Error {
  override readonly name = "SourceError";

  constructor(
    readonly problem: Problem,
    /** A status, a code or a limit. */
    readonly detail = "",
  ) {
    super(`${problem} ${detail}`.trim());
  }
}
