// The loop with one tool, and no bot around it: ANTHROPIC_API_KEY=... npx tsx examples/agent.ts "A question"
import { type Agent, runAgent } from "../src/agent/loop.js";
import { messagesOfSteps, userText } from "../src/agent/step-messages.js";
import { connectModel } from "../src/models/connect.js";

const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseUrl = "https://api.anthropic.com" } = process.env;
const provider = { provider: "anthropic", protocol: "anthropic", apiKey, baseUrl } as const;
const model = await connectModel({ ...provider, name: "claude-haiku-5-5" });
const question = userText(process.argv[2] ?? "What time is it in Chengdu?");
const tools = [{ name: "clock", description: "Gives the time in UTC.", inputSchema: { type: "object" } }];
const preamble = { system: "Be brief.", tools, history: [], maxOutputTokens: 2000, maxSearches: 0 };
const timing = { startedAt: 0, ms: 0 };

const agent: Agent = {
  limits: { steps: 5, tokens: 50_000, dollars: Infinity, ms: 60_000 },
  signal: new AbortController().signal,
  async callModel({ steps, guard, signal }) {
    const current = [question, ...messagesOfSteps(steps)];
    const request = { ...preamble, current, toolChoice: guard ? "none" : "auto" } as const;
    const response = await model.generate(request, { signal, onAccepted() {}, onText() {} });
    return { ...response, ...timing, model: model.id, estimatedTokens: 0, cost: 0 };
  },
  callTool: async () => ({ ...timing, content: new Date().toISOString(), isError: false }),
  // Store the steps here and pass them to runAgent again, and the loop survives a crash.
  checkpoint: async () => {},
  emit: (event) => event.type === "step" && console.log(`step ${event.index + 1}: ${event.step.stop}`),
};

console.log(await runAgent(agent, []));
