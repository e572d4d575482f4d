import { open } from "node:fs/promises";
import { isAbsolute, normalize, sep } from "node:path";
import { type Credentials, networkError, openApi, TelegramError } from "./api.js";

const NEEDS_LOCAL =
  "A Bot API server of your own gives files only with --local, and with its --dir at the same path for the bot";

/** A file's address holds the token, so only its id is stored and the address is asked for each time. */
export async function download(
  credentials: Credentials,
  file_id: string,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  const { apiUrl, token, network } = credentials;
  const { file_path = "" } = await openApi(credentials, signal).getFile({ file_id });
  if (isAbsolute(file_path)) return readLocal(file_path, token, signal);
  const response = await network
    .fetch(`${apiUrl}/file/bot${token}/${file_path}`, { signal, redirect: "error" })
    .catch((error: unknown) => Promise.reject(networkError(error)));
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  const hint = response.status === 404 ? `. ${NEEDS_LOCAL}` : "";
  throw new TelegramError(`The file store refused the download${hint}`, response.status);
}

/** With `--local` the server names a file on its disk, in a folder called by the token. No other file is read. */
async function readLocal(
  path: string,
  token: string,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  // Where a name cannot have a colon, the server writes a tilde.
  const isOwn = normalize(path)
    .split(sep)
    .some((folder) => folder.replace("~", ":") === token);
  if (!isOwn) throw new TelegramError("The Bot API server named a file outside the bot's folder");
  // The system's own error has the path, and so the token.
  const file = await open(path).catch(({ code }: NodeJS.ErrnoException) =>
    Promise.reject(new TelegramError(`${code}. ${NEEDS_LOCAL}`)),
  );
  return file.createReadStream({ signal });
}
