// Reads the latest commit of a branch or tag, without its history and without a checkout.
import fs from "node:fs";
import git, { type HttpClient } from "isomorphic-git";
import { MAX_FILE_BYTES } from "../documents/document.js";
import { MAX_ENTRIES, REASONS } from "../documents/reason-texts.js";
import { type FetchJob, type Found, SourceError } from "./fetching.js";
import { gitClient } from "./git-http.js";
import { Http } from "./http.js";
import { isListed, syncTree, type Tree } from "./tree.js";

const SYMLINK = "120000";
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n/;

interface Remote {
  http: HttpClient;
  url: string;
}

interface Repository {
  fs: typeof fs;
  gitdir: string;
  /** Without it, the pack is read again for each object. */
  cache: object;
}

export async function* fetchGit(job: FetchJob): AsyncGenerator<Found> {
  const http = new Http(job);
  try {
    const { origin, pathname } = new URL(job.address);
    const url = origin + pathname.replace(/\/+$/, "");
    const remote = { http: gitClient(http, url, job), url };
    const { ref, commit } = await findRef(remote, job.branch).catch(explain);
    if (commit === job.version) {
      yield { kind: "total", count: job.known.size };
      for (const path of job.known.keys()) yield { kind: "unchanged", path };
      yield { kind: "end", version: commit };
      return;
    }
    const repository = { fs, gitdir: job.scratch, cache: {} };
    const fetched = await fetchCommit(remote, repository, ref).catch(explain);
    const tree = await treeOf(repository, fetched).catch(explain);
    yield* syncTree(tree, { ...job, linkBase: job.linkBase ?? browserAddress(url, ref) });
    yield { kind: "end", version: fetched };
  } finally {
    await http.close();
  }
}

/** Where a well-known host shows the files of a ref such as `refs/heads/main`. */
export function browserAddress(repository: string, ref: string): string | undefined {
  const { hostname, pathname } = new URL(repository);
  const host = hostname.replace(/^www\./, "");
  const view = new Map([
    ["github.com", "blob"],
    ["gitee.com", "blob"],
    ["gitlab.com", "-/blob"],
    ["codeberg.org", ref.startsWith("refs/tags/") ? "src/tag" : "src/branch"],
  ]).get(host);
  const project = `https://${host}${pathname.replace(/\.git$/, "")}`;
  const name = ref.replace(/^refs\/\w+\//, "").replace(/[^/]+/g, encodeURIComponent);
  return view && `${project}/${view}/${name}`;
}

async function findRef(remote: Remote, branch?: string): Promise<{ ref: string; commit: string }> {
  const names = branch ? [`refs/heads/${branch}`, `refs/tags/${branch}`] : ["HEAD"];
  for (const name of names) {
    const refs = await git.listServerRefs({ ...remote, prefix: name, symrefs: true, peelTags: true });
    const found = refs.find(({ ref }) => ref === name);
    if (found) return { ref: found.target ?? name, commit: found.peeled ?? found.oid };
  }
  throw branch ? new SourceError("no_branch", branch) : new SourceError("no_default_branch");
}

/** Resolves to the commit that came, as the branch may have moved since it was asked for. */
async function fetchCommit(remote: Remote, repository: Repository, ref: string): Promise<string> {
  await git.init({ ...repository, bare: true });
  const { fetchHead } = await git.fetch({ ...repository, ...remote, ref, singleBranch: true, depth: 1 });
  if (!fetchHead) throw new SourceError("no_default_branch");
  return (await git.readCommit({ ...repository, oid: fetchHead })).oid;
}

async function treeOf(repository: Repository, commit: string): Promise<Tree> {
  const stamps = new Map<string, string>();
  const folders = [{ prefix: "", oid: commit }];
  let entries = 0;
  for (const folder of folders) {
    const { tree } = await git.readTree({ ...repository, oid: folder.oid });
    entries += tree.length;
    if (entries > MAX_ENTRIES) throw new SourceError("too_many_files", String(MAX_ENTRIES));
    for (const { path, type, mode, oid } of tree.filter((entry) => isListed(entry.path))) {
      if (type === "tree") folders.push({ prefix: `${folder.prefix}${path}/`, oid });
      else if (type === "blob" && mode !== SYMLINK) stamps.set(folder.prefix + path, oid);
    }
  }

  async function read(path: string): Promise<Buffer> {
    const { blob } = await git.readBlob({ ...repository, oid: stamps.get(path) ?? "" });
    if (blob.length > MAX_FILE_BYTES) throw new Error(REASONS.too_large);
    const bytes = Buffer.from(blob.buffer, blob.byteOffset, blob.length);
    if (LFS_POINTER.test(bytes.toString("latin1", 0, 100))) throw new Error(REASONS.lfs);
    return bytes;
  }
  return { stamps, read };
}

/** With the code alone, since isomorphic-git's messages quote what the server sent. */
function explain(error: Error & { code?: string }): never {
  if (error instanceof SourceError) throw error;
  // It looks for the default branch even when it is asked for another.
  if (error instanceof git.Errors.NotFoundError && error.data.what === "HEAD")
    throw new SourceError("no_default_branch");
  throw new SourceError("bad_repository", error.code ?? error.name);
}
