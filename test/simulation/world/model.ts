import {
  type Model,
  ModelError,
  type ModelRequest,
  type ModelResponse,
  type StreamListener,
  TOKEN_PRICE,
} from "../app.js";
import type { BotProcess } from "./bot-process.js";
import { SECOND } from "./clock.js";
import { docMarkersIn } from "./docs.js";
import { inForm, type ModelCall, markersIn, tipsIn } from "./journal.js";
import type { World } from "./world.js";

/** In a question, these make the answer begin late, end late, or take several messages. */
export const AFTER_THOUGHT = "(after thought)";
export const SLOWLY = "(slowly)";
export const AT_LENGTH = "(at length)";
/** In a help desk, these make the model call staff, or say that it does not know whatever it was shown. */
export const FOR_A_PERSON = "(for a person)";
export const UNCOVERED = "(uncovered)";
/** Every member's message has some of these words, so a taught answer with this question is found for each. */
export const COMMON_QUESTION = "What a fine day? 今天天气很好";

/** In a question, this makes the model call a tool, once for each input. It passes the question's `arg` marker for `$`. */
export function toolRequest(name: string, ...inputs: object[]): string {
  return `!${name} ${inputs.map((input) => JSON.stringify(input)).join(" & ")}`;
}

const TOOL_REQUEST = /(?:say|arg)(\d{4}).*?!(\w+) (\{.*\})$/gm;
const MESSAGE = /<chat:message([^>]*)>\n([\s\S]*?)\n<\/chat:message>/g;
/** The answer's line where a taught answer is found, and where it is to be worded. */
const TAUGHT = /(?<=Staff answer, of [\d-]+\n(?:Q: .*\n)?A: ).*/g;
const TO_WORD = /<chat:answer>\n(.*)/;
const PASSAGE_NUMBER = /^\[\d+\](?= )/gm;
const FILLER = "There is more to say about this. ".repeat(70);

type Content = ModelResponse["content"];

function kindOf({ system }: ModelRequest): ModelCall["kind"] {
  if (system.startsWith("Translate ")) return "translation";
  if (system.startsWith("You write a community's digest")) return "digest";
  if (system.startsWith("A help desk has an answer")) return "wordings";
  return system.startsWith("You keep the running summary") ? "summary" : "answer";
}

function userText({ current }: ModelRequest): string {
  const blocks = current.flatMap((message) => (message.role === "user" ? message.content : []));
  return blocks.map((block) => (block.type === "text" ? block.text : "")).join("\n");
}

function questionIn(request: ModelRequest): string {
  return [...userText(request).matchAll(MESSAGE)].at(-1)?.[2] ?? "";
}

function toolResults(messages: ModelRequest["current"]): string[] {
  return messages.flatMap((message) =>
    message.role === "tool" ? message.answers.map((one) => one.content) : [],
  );
}

/** All the texts in a part of a request. */
function textsIn(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null ? Object.values(value).map(textsIn).join("\n") : "";
}

function untaughtMarkersIn(text: string): string[] {
  return markersIn(text.replace(TAUGHT, ""));
}

function toolCallsFor(request: ModelRequest, question: string, isInDesk: boolean): Content {
  const calls = [...question.matchAll(TOOL_REQUEST)].flatMap(([, number, name = "", inputs = ""]) =>
    inputs.split(" & ").map((input, index) => ({
      type: "tool_call" as const,
      id: `call_${number}_${index}`,
      name,
      arguments: input.replace("$", `arg${number}`),
    })),
  );
  if (!isInDesk) return calls;
  const offered = calls.filter(({ name }) => request.tools.some((tool) => tool.name === name));
  if (!question.includes(FOR_A_PERSON)) return offered;
  const summary = JSON.stringify({ question: `They need help with ${markersIn(question).join(" ")}.` });
  return [...offered, { type: "tool_call", id: "call_staff", name: "ask_staff", arguments: summary }];
}

/** A pure function of the request. An answer repeats nobody's markers. */
function contentFor(request: ModelRequest): Content {
  const say = (text: string): Content => [{ type: "text", text }];
  if (kindOf(request) === "summary") return say(`They wrote ${markersIn(userText(request)).join(" ")}.`);
  if (kindOf(request) === "digest") {
    const seen = markersIn(userText(request)).map((marker) => inForm("saw", marker));
    // It gives away any spoiler that it is shown.
    return say(`- They wrote ${seen.join(" ")} ${/hush/.exec(userText(request)) ?? ""}[1]`);
  }
  // It leaves the asker's words in one wording, although it is told not to.
  if (kindOf(request) === "wordings")
    return say(
      [
        `About ${markersIn(questionIn(request)).join(" ") || "this"}?`,
        COMMON_QUESTION,
        "今天天气很好吗",
      ].join("\n"),
    );
  if (request.system.startsWith("Translate the chat message")) return say(`«${questionIn(request)}»`);
  if (kindOf(request) === "translation") {
    const messages = [...userText(request).matchAll(MESSAGE)];
    const translate = ([, attributes = "", text]: RegExpMatchArray) =>
      `<chat:translation ${/id="\d+"/.exec(attributes)}>«${text}»</chat:translation>`;
    return say(messages.map(translate).join("\n"));
  }

  const question = questionIn(request);
  const results = toolResults(request.current);
  const isInDesk = request.tools.some(({ name }) => name === "ask_staff");
  const calls = toolCallsFor(request, question, isInDesk);
  if (calls.length > 0 && results.length === 0 && request.toolChoice === "auto") return calls;

  const asked = markersIn(question);
  const seen = untaughtMarkersIn(results.join("\n")).filter((marker) => marker.startsWith("say"));
  const numbers = isInDesk ? [userText(request), ...results].join("\n").match(PASSAGE_NUMBER) : null;
  const citation = question.includes(UNCOVERED) ? undefined : numbers?.at(-1);
  const parts = [
    ...(isInDesk && !citation ? ["[unknown]"] : []),
    ...asked.map((marker) => inForm(marker.startsWith("arg") ? "job" : "ans", marker)),
    ...seen.map((marker) => inForm("saw", marker)),
    question.includes(AT_LENGTH) ? FILLER : `is my answer${citation ? ` ${citation}` : ""}.`,
    ...asked.flatMap((marker) => (marker.startsWith("say") ? inForm("end", marker) : [])),
  ];
  return say(parts.join(" "));
}

/** The model as one process reaches it. It records each request, and fails when the world says so. */
export function connectModel(world: World, process: BotProcess): Model {
  const { clock, journal } = world;
  let running = 0;

  const answer = async (request: ModelRequest, listener: StreamListener): Promise<ModelResponse> => {
    const wait = async (ms: number) => {
      await clock.sleep(ms, listener.signal);
      listener.signal.throwIfAborted();
      process.passKillPoint();
      if (!process.isAlive) throw new ModelError("rejected");
    };
    const prompt = JSON.stringify([request.system, request.history, request.current]);
    const whole = textsIn([request.system, request.history, request.current]);
    const kind = kindOf(request);
    const taught = kind === "wordings" ? TO_WORD : TAUGHT;
    const question = kind === "answer" ? questionIn(request) : "";
    const call: ModelCall = {
      at: clock.moment(),
      wallTime: clock.wallTime,
      kind,
      asked: markersIn(question),
      markers: markersIn(whole.replace(taught, "")),
      fromTools: untaughtMarkersIn(toolResults([...request.history.flat(), ...request.current]).join("\n")),
      documents: docMarkersIn(prompt + request.tools.map(({ description }) => description).join()),
      taught: [...tipsIn(whole), ...markersIn(whole.match(taught)?.join() ?? "")],
      dollars: 0,
      running,
    };
    journal.modelCalls.push(call);
    const shown = () =>
      [...call.markers, ...call.documents, ...call.taught.map((one) => `taught:${one}`)].join(" ");
    world.note(() => `model: ${kind} ${call.asked.join(" ")} sees ${shown()}`, "detail");
    const fault = world.faults.now("model");

    await wait(question.includes(AFTER_THOUGHT) ? 8 * SECOND : 200);
    if (fault === "unavailable" || fault === "rejected") throw new ModelError(fault);

    const content = contentFor(request);
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    const input = Math.ceil((prompt.length + 400 * request.tools.length) / 5);
    const output = Math.min(request.maxOutputTokens, Math.ceil(JSON.stringify(content).length / 5));
    const usage = { input, output: 0, cacheRead: 0, cacheWrite: 0, searches: 0 };
    call.dollars = (input * TOKEN_PRICE) / 1e6;
    listener.onAccepted(usage);
    const half = Math.floor(text.length / 2);
    if (text) listener.onText(text.slice(0, half));
    await wait(question.includes(SLOWLY) ? 4 * SECOND : kind === "digest" ? 2 * SECOND : 200);
    if (fault === "breaks off") throw new ModelError("unavailable");
    if (text) listener.onText(text.slice(half));
    call.dollars += (output * TOKEN_PRICE) / 1e6;
    return { content, stop: text ? "end" : "tool_calls", usage: { ...usage, output }, sources: [] };
  };

  return {
    id: "anthropic/simulated",
    can: { seeImages: false, useTools: true, searchWeb: false },
    async generate(request, listener) {
      if (!process.isAlive) throw new ModelError("rejected");
      listener.signal.throwIfAborted();
      world.lastRequestAt = clock.elapsed;
      running++;
      return answer(request, listener).finally(() => running--);
    },
  };
}
