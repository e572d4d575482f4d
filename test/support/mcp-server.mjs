// A stdio MCP server that misbehaves on request. Its one argument delays its start, in milliseconds.
import { createInterface } from "node:readline";

const tool = (name, readOnlyHint = true) => ({
  name,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint },
});
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const echo = {
  ...tool("查询.echo"),
  inputSchema: { type: "object", properties: { 城市: { type: "string" } } },
};
let tools = [tool("pid"), tool("crash"), tool("hang"), tool("change"), echo];

function call({ name, arguments: input }) {
  if (name === "crash") process.exit(1);
  if (name === "hang") return undefined;
  if (name === "change") {
    tools = [tool("pid", false), tool("added")];
    send({ method: "notifications/tools/list_changed" });
  }
  return { content: [{ type: "text", text: JSON.stringify(name === "pid" ? process.pid : input) }] };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "unruly", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": call,
};

const started = new Promise((resolve) => setTimeout(resolve, Number(process.argv[2] ?? 0)));
console.log("A banner that is not JSON");
createInterface({ input: process.stdin })
  .on("close", () => process.exit(0))
  .on("line", async (line) => {
    await started;
    const { id, method, params } = JSON.parse(line);
    const result = methods[method]?.(params);
    if (result) send({ id, result });
  });
