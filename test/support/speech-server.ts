// A strict stand-in for OpenAI's /audio/transcriptions.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const KEY = "sk-speech-0123456789";
const MODEL = "gpt-4o-mini-transcribe";
const MAX_BYTES = 25_000_000;
/** The endings that are taken, and how a file with each must start. ".oga" is not among them. */
const FORMATS: Record<string, RegExp> = {
  ogg: /^OggS/,
  flac: /^fLaC/,
  wav: /^RIFF/,
  mp3: /^(ID3|\xff)/,
  m4a: /^.{4}ftyp/s,
  mp4: /^.{4}ftyp/s,
  webm: /^.\x45\xdf\xa3/s,
};

export interface SpeechCue {
  text?: string;
  usage?: object;
  status?: number;
  hold?: Promise<unknown>;
  /** Takes the upload, and then drops the connection. */
  breaks?: boolean;
}

const refusal = (status: number, message: string) => ({ status, body: { error: { message } } });

export async function startSpeechServer({ hasEndpoint = true, shutdownDate = null as string | null } = {}) {
  const cues: SpeechCue[] = [];
  /** The names of the files that passed every check. */
  const uploads: string[] = [];

  async function answer(request: IncomingMessage) {
    const bytes = await buffer(request);
    if (request.headers.authorization !== `Bearer ${KEY}`) return refusal(401, "Incorrect API key provided.");
    const data = [{ id: MODEL, shutdown_date: shutdownDate }, { id: "gpt-transcribe" }, { id: "gpt-6-luna" }];
    if (request.url === "/v1/models") return { status: 200, body: { data } };
    if (request.url !== "/v1/audio/transcriptions" || !hasEndpoint) return refusal(404, "Invalid URL.");
    if (bytes.length > MAX_BYTES) return refusal(413, "Maximum content size limit exceeded.");
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const form = await new Response(bytes, { headers }).formData().catch(() => undefined);
    if (!form) return refusal(400, "Could not parse multipart form.");
    if (form.get("model") !== MODEL) return refusal(404, "The model does not exist.");
    const file = form.get("file");
    if (!(file instanceof File)) return refusal(400, "Field required: file.");
    const start = Buffer.from(await file.arrayBuffer()).toString("latin1", 0, 12);
    if (!FORMATS[file.name.split(".").at(-1) ?? ""]?.test(start))
      return refusal(400, "Unsupported file format.");

    uploads.push(file.name);
    const { text, usage, status, hold, breaks } = cues.shift() ?? { status: 400 };
    await hold;
    if (breaks) return undefined;
    return status ? refusal(status, "The server had an error.") : { status: 200, body: { text, usage } };
  }

  const server = createServer(async (request, response) => {
    const reply = await answer(request);
    if (!reply) return void response.destroy();
    response.writeHead(reply.status, { "content-type": "application/json", "retry-after-ms": "1" });
    response.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);

  return {
    uploads,
    close,
    script: (...more: (SpeechCue | string)[]) =>
      void cues.push(...more.map((cue) => (typeof cue === "string" ? { text: cue } : cue))),
    /** At a cent a second. */
    env: {
      TRANSCRIBE_MODEL: `speech/${MODEL}`,
      SPEECH_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      SPEECH_API_KEY: KEY,
      MODEL_PRICES: `${MODEL}=0.6/min`,
    },
  };
}
