import { expect, test } from "vitest";
import { checkContext } from "../../src/models/check/context.js";
import type { Message } from "../../src/models/messages.js";
import { ollama } from "./harness.js";

const current: Message[] = [
  { role: "user", content: [{ type: "image", mediaType: "image/png", base64: "AAAA" }] },
];

/** Answers these paths itself, and passes the others on. */
function answering(answers: Record<string, unknown>, asked: string[] = []): typeof fetch {
  return async (url, init) => {
    const { pathname } = new URL(String(url));
    asked.push(pathname);
    return pathname in answers ? Response.json(answers[pathname]) : fetch(url, init);
  };
}

test.each([
  [{ capabilities: ["completion"] }, undefined, 0, 1],
  [{ capabilities: ["completion", "vision"] }, undefined, 1, 1],
  [{ capabilities: ["completion"] }, true, 1, 0],
  [{ error: "busy" }, undefined, 1, 2],
])(
  "Ollama shows %j, the operator says %s: %i image is sent",
  async (shown, seesImages, images, questions) => {
    const asked: string[] = [];
    const fetch = answering({ "/api/show": shown }, asked);
    const { server, model, ask } = await ollama({ provider: "ollama", seesImages, fetch });
    server.respondWith(() => "ok");
    await ask();
    await ask({ current });
    await ask({ current });
    expect(server.requests.map((request) => request.images)).toEqual([0, images, images]);
    expect(model.can.seeImages).toBe(images > 0);
    expect(asked.filter((path) => path === "/api/show")).toHaveLength(questions);
  },
);

test.each([
  [{ "/api/ps": { models: [{ name: "qwen3-vl:8b", context_length: 4096 }] } }, [{ status: "warning" }]],
  [{ "/api/ps": { models: [{ name: "other", context_length: 4096 }] } }, []],
  [
    { "/v1/models": { data: [{ id: "a.gguf", owned_by: "llamacpp", meta: { n_ctx: 8192 } }] } },
    [{ status: "ok" }],
  ],
  [{ "/v1/models": "anything" }, []],
])("the context of a server that says %j is judged %j", async (answers, findings) => {
  const { settings } = await ollama({ fetch: answering(answers) });
  expect(await checkContext(settings, 8192)).toMatchObject(findings);
});

test.each(["Failed to parse input at pos 22: ", "error parsing tool call: raw="])(
  "the answer after %j stays out of the reason",
  async (words) => {
    const { server, ask } = await ollama();
    server.script({ error: { status: 500, message: `${words}小岚住在\n杭州` } });
    await expect(ask()).rejects.toMatchObject({ reason: `server_error: ${words}[…]` });
  },
);
