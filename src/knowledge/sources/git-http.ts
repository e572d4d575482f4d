import { Readable } from "node:stream";
import type { GitHttpResponse, HttpClient } from "isomorphic-git";
import { MEBIBYTE } from "../../base/bytes.js";
import { readAtMost } from "../../base/net/body.js";
import { MAX_REDIRECTS } from "../../base/net/download.js";
import { MINUTE } from "../../base/time/clock.js";
import { type FetchJob, SourceError } from "./fetching.js";
import { type Http, inMebibytes, type Reply, type Request } from "./http.js";

/** isomorphic-git needs about six times the size of a pack in memory. `--include` makes no pack smaller. */
const MAX_PACK_BYTES = 100 * MEBIBYTE;
/** A server is silent while it builds a pack. */
const SILENCE_MS = 2 * MINUTE;
const REFS = /\/info\/refs\?.*$/;

/** isomorphic-git's way to the repository at `address`. The login is added below it, so it never sees one. */
export function gitClient(http: Http, address: string, { limits }: FetchJob): HttpClient {
  const maxBytes = Math.min(MAX_PACK_BYTES, limits.downloadBytes);
  let base = address;

  /** As in git, a redirect of the request for refs moves the requests that follow it. */
  async function send(path: string, request: Request): Promise<Reply> {
    let url = new URL(base + path);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const reply = await http.send(url, request).catch((error: SourceError) => {
        throw error.problem === "too_large" ? tooLarge() : error;
      });
      if (!reply.location) return reply;
      url = reply.location;
      if (REFS.test(url.href)) base = url.href.replace(REFS, "");
    }
    throw new SourceError("redirect_loop");
  }

  function tooLarge(): SourceError {
    return new SourceError("repository_too_large", inMebibytes(maxBytes));
  }

  return {
    async request({ url, headers, body }): Promise<GitHttpResponse> {
      const reply = await send(url.slice(address.length), {
        // Some hosts speak git's protocol only to a client whose name starts like this.
        headers: { accept: "*/*", ...headers, "user-agent": "git/liaobot" },
        body: body && (await readAtMost(body as AsyncIterable<Uint8Array>, Infinity)),
        maxBytes,
        silenceMs: SILENCE_MS,
        ms: limits.ms,
      });
      if (reply.status === 404) throw new SourceError("not_repository");
      if (reply.status !== 200) throw http.problemOf({ ...reply, url: new URL(base) });
      const type = reply.headers["content-type"]?.split(";")[0] ?? "";
      if (!type.startsWith("application/x-git-")) throw new SourceError("not_repository");
      if (!reply.bytes) throw tooLarge();
      const chunks = Readable.from([reply.bytes]).iterator();
      return { url, statusCode: 200, statusMessage: "OK", headers: { "content-type": type }, body: chunks };
    },
  };
}
