import { randomInt } from "node:crypto";
import { type Finding, failure, ok, warning } from "../../base/errors.js";
import { formatCount, formatDollars } from "../../base/text/figures.js";
import { connectModel } from "../connect.js";
import { callsOf, type ImageBlock, type Message, promptTokens, textOf, type Usage } from "../messages.js";
import { type Model, type ModelRequest, type ModelResponse, messagesOf, type ToolSpec } from "../model.js";
import { costOf, type Price, worstCaseCost } from "../prices.js";
import { type ModelSettings, settingName } from "../settings.js";
import { CEILING, sizeOfMessages, sizeOfPreamble } from "../tokens.js";
import { explainFailedCall, reconnecting } from "./check.js";
import { liveTexts } from "./live-texts.js";

/** Claude and OpenAI cache no prompt of fewer than 1,024 tokens. */
const PADDING = "This line only makes the prompt long enough to be cached.\n".repeat(110);
const SYSTEM = `You are testing a chatbot's connection. Do as you are asked, in few words.\n\n${PADDING}`;

const TOOL: ToolSpec = {
  name: "get_locker_number",
  description: "Looks up the number of a person's locker.",
  inputSchema: { type: "object", properties: { person: { type: "string" } }, required: ["person"] },
};

const GREEN_SQUARE: ImageBlock = {
  type: "image",
  mediaType: "image/png",
  base64:
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEUAqgDzkmm5AAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC",
};

/** Has a short, paid conversation with the model, as chat would. */
export async function checkLive(
  settings: ModelSettings,
  price: Price,
  limits: TrialLimits,
): Promise<{ findings: Finding[]; dollars: number }> {
  const trial = new Trial(await connectModel(settings), price, limits);
  const findings: Finding[] = [];
  for (const [title, step] of stepsOf(trial, settings)) {
    const finding = await step().catch((error: unknown) => explain(error, settings, limits));
    findings.push({ ...finding, detail: liveTexts().step(title, finding.detail) });
    if (finding.status === "failure") break;
  }
  return { findings: [...findings, ...observations(trial), costFinding(trial)], dollars: trial.dollars };
}

/** Each step builds on the conversation that the ones before it have had. */
function stepsOf(trial: Trial, settings: ModelSettings): [title: string, () => Promise<Finding>][] {
  const { model } = trial;
  const number = String(randomInt(100, 1000));
  const firstTurn: Message[] = [user(`What is the number of 小岚's locker? Look it up with ${TOOL.name}.`)];
  const ask = (current: Message[], history: Message[][] = []): Promise<ModelResponse> =>
    trial.call({ system: SYSTEM, tools: [TOOL], toolChoice: "auto", history, current });
  const keep = ({ content }: ModelResponse): void =>
    void firstTurn.push({ role: "assistant", content, model: model.id });

  async function toolRound(): Promise<Finding> {
    const first = await ask(firstTurn);
    keep(first);
    const calls = callsOf(first.content);
    if (calls.length === 0) {
      const detail = model.can.useTools ? liveTexts().toolIgnored : liveTexts().noTools;
      const fix =
        settings.protocol === "openai" && /^gpt-\d/.test(settings.name)
          ? liveTexts().useResponses(settingName(settings, "PROTOCOL"))
          : liveTexts().chooseToolModel;
      return (model.can.useTools && abnormalEnding(first)) || warning(detail, fix);
    }
    firstTurn.push({
      role: "tool",
      answers: calls.map(({ id }) => ({ callId: id, content: number, isError: false })),
    });
    const second = await ask(firstTurn);
    keep(second);
    return judge(second, new RegExp(number), liveTexts().toolUsed, liveTexts().resultIgnored);
  }

  async function followUp(): Promise<Finding> {
    const question = user("Whose locker did I ask about? Give just the name, with no tool.");
    const response = await ask([question], [firstTurn]);
    return judge(response, /小[岚嵐]|xiao ?lan/i, liveTexts().remembers, liveTexts().forgets);
  }

  async function image(): Promise<Finding> {
    if (!model.can.seeImages) return ok(liveTexts().imagesOff);
    const text = "What colour is this picture? One English word, with no tool.";
    const response = await ask([{ role: "user", content: [GREEN_SQUARE, { type: "text", text }] }]);
    if (!model.can.seeImages) return warning(liveTexts().noImages, liveTexts().chooseImageModel);
    return judge(response, /green|绿|綠/i, liveTexts().sawImage, liveTexts().missedImage);
  }

  return [
    [liveTexts().tools, toolRound],
    [liveTexts().followUp, followUp],
    [liveTexts().images, image],
  ];
}

function user(text: string): Message {
  return { role: "user", content: [{ type: "text", text }] };
}

function judge(response: ModelResponse, expected: RegExp, right: string, wrong: string): Finding {
  if (expected.test(textOf(response.content))) return ok(right);
  return abnormalEnding(response) ?? warning(wrong, liveTexts().tryInChat);
}

function abnormalEnding({ stop, content }: ModelResponse): Finding | undefined {
  if (stop === "max_tokens") return warning(liveTexts().outputLimit, liveTexts().lowerEffort);
  const isWhole = stop === "tool_calls" || (stop === "end" && textOf(content).trim() !== "");
  if (isWhole) return undefined;
  return failure(liveTexts().unusable(stop === "end" ? liveTexts().empty : stop), liveTexts().runAgain);
}

function explain(error: unknown, settings: ModelSettings, { signal }: TrialLimits): Finding {
  if (error instanceof OverAllowance) {
    return failure(liveTexts().notTried(error.message), liveTexts().allowMore);
  }
  if (signal.aborted) return failure(liveTexts().outOfTime, liveTexts().stillLoading);
  return { ...explainFailedCall(error, settings), status: "failure" };
}

function observations({ responses }: Trial): Finding[] {
  if (responses.length === 0) return [];
  const reasons = responses.some(({ content }) => content.some(({ type }) => type === "opaque"));
  const reasoning = ok(reasons ? liveTexts().reasons : liveTexts().noReasoning);
  if (responses.some(({ usage }) => usage.isEstimated)) {
    return [reasoning, warning(liveTexts().noUsage, liveTexts().compareBill)];
  }
  const sum = (count: (usage: Usage) => number): string =>
    formatCount(responses.reduce((total, { usage }) => total + count(usage), 0));
  const cached = responses.some(({ usage }) => usage.cacheRead > 0)
    ? liveTexts().cacheReads(sum((usage) => usage.cacheRead))
    : liveTexts().noCacheReads;
  const [input, output] = [sum(promptTokens), sum((usage) => usage.output)];
  return [reasoning, ok(liveTexts().usage(input, output)), ok(liveTexts().cache(cached))];
}

function costFinding({ dollars, isUpperBound }: Trial): Finding {
  const cost = formatDollars(dollars);
  return ok(isUpperBound ? liveTexts().costAtMost(cost) : liveTexts().cost(cost));
}

interface TrialLimits {
  dollars: number;
  outputTokens: number;
  signal: AbortSignal;
}

/** The next call could cost more than is left, and was not made. */
class OverAllowance extends Error {}

/** A few paid calls to one model. It needs no store, so it can run beside the bot. */
class Trial {
  readonly responses: ModelResponse[] = [];
  dollars = 0;
  /** A call broke off before it was counted, so `dollars` holds its worst case. */
  isUpperBound = false;

  constructor(
    readonly model: Model,
    readonly price: Price,
    readonly limits: TrialLimits,
  ) {}

  async call(prompt: Omit<ModelRequest, "maxOutputTokens" | "maxSearches">): Promise<ModelResponse> {
    const { dollars: allowance, outputTokens, signal } = this.limits;
    signal.throwIfAborted();
    const inputTokens =
      sizeOfPreamble(prompt.system, prompt.tools, CEILING) + sizeOfMessages(messagesOf(prompt), CEILING);
    const worstCase = worstCaseCost({ inputTokens, outputTokens, searches: 0 }, this.price);
    if (this.dollars + worstCase > allowance) {
      throw new OverAllowance(liveTexts().overAllowance(formatDollars(worstCase), formatDollars(allowance)));
    }

    let isAccepted = false;
    let billed: Usage | undefined;
    try {
      const response = await reconnecting(
        () =>
          this.model.generate(
            { ...prompt, maxOutputTokens: outputTokens, maxSearches: 0 },
            {
              signal,
              onAccepted(): void {
                isAccepted = true;
              },
              onBilled(usage: Usage): void {
                billed = usage;
              },
              onText(): void {},
            },
          ),
        () => !isAccepted,
      );
      billed = response.usage;
      this.responses.push(response);
      return response;
    } finally {
      if (billed) this.dollars += billed.dollars ?? costOf(billed, this.price);
      else if (isAccepted || signal.aborted) {
        this.dollars += worstCase;
        this.isUpperBound = true;
      }
    }
  }
}
