import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Words of one group point the same way, which is all the meaning that it knows. */
const SYNONYMS = [/\bcar\b|automobile|汽车/i, /\bdog\b|puppy|狗/i, /money|refund|退款/i];

function vectorOf(text: string, dimensions: number) {
  let seed = [...text].reduce((hash, character) => Math.imul(hash, 31) + character.charCodeAt(0), 7);
  return Array.from({ length: dimensions }, (_, at) => {
    seed = Math.imul(seed, 1_664_525) + 1_013_904_223;
    return SYNONYMS[at]?.test(text) ? 1 : Math.round(seed / 2 ** 24) / 10_000;
  });
}

/** OpenAI's `/embeddings`, with the strictest limits and the oddities of the servers that copy it. */
export async function startEmbeddingsServer({ dimensions = 16, record = true } = {}) {
  const state = {
    dimensions,
    /** Every text that was embedded, and the tokens that were billed: one a character. */
    texts: [] as string[],
    tokens: 0,
    requests: 0,
    maxLength: 8000,
    /** Awaited before each answer. It may return a status to fail with, or a body to send instead. */
    before: (_texts: string[]): unknown => undefined,
  };
  const server = createServer(async (request, response) => {
    const send = (status: number, body: unknown) =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const refuse = (status: number, message: string) => send(status, { error: { message } });
    if (request.url === "/v1/models") return send(200, { data: [{ id: "small" }] });
    if (request.url !== "/v1/embeddings") return refuse(404, "Not found");
    const { input, encoding_format } = (await json(request)) as { input: string[]; encoding_format?: string };
    state.requests++;
    const instead = await state.before(input);
    if (typeof instead === "number") return refuse(instead, "No.");
    if (instead) return send(200, instead);
    if (encoding_format !== "float" || input.length > 10 || input.includes(""))
      return refuse(400, "Bad input");
    if (input.some(({ length }) => length > state.maxLength))
      return refuse(400, "Over the maximum context length");
    const tokens = input.join("").length;
    state.tokens += tokens;
    if (record) state.texts.push(...input);
    const data = input.map((text, index) => ({
      index: index || undefined,
      embedding: vectorOf(text, state.dimensions),
    }));
    send(200, { data: data.reverse(), usage: { prompt_tokens: tokens, total_tokens: tokens } });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(state, {
    settings: {
      EMBEDDING_MODEL: "vectors/small",
      VECTORS_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      MODEL_PRICES: "small=1/0,large=1/0",
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
