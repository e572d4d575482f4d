import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { StringDecoder } from "node:string_decoder";
import type Anthropic from "@anthropic-ai/sdk";
import { APIConnectionTimeoutError } from "./anthropic-library.js";
import { reportedError } from "./faults.js";

type OnEvent = (event: Anthropic.RawMessageStreamEvent) => void;

/** Hands over each event as it arrives, and resolves after the last. */
export type Events = (onEvent: OnEvent) => Promise<void>;

/**
 * The SDK's own reader passes every token through five asynchronous iterators and gives it a timer,
 * which takes a fifth of a turn's CPU time.
 */
export function eventsOf({ body }: Response, stallMs: number): Events {
  return async (onEvent) => {
    if (!body) return;
    const stream = body instanceof Readable ? body : Readable.fromWeb(body as ReadableStream);
    const stall = setTimeout(() => stream.destroy(new APIConnectionTimeoutError()), stallMs);
    const read = lineReader(eventReader(onEvent));
    stream.on("data", (chunk: Buffer) => {
      stall.refresh();
      try {
        read(chunk);
      } catch (error) {
        stream.destroy(error as Error);
      }
    });
    await finished(stream).finally(() => clearTimeout(stall));
  };
}

/** A chunk may end anywhere: within a character, or between the two halves of a line's end. */
function lineReader(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let begun = "";
  let endedOnReturn = false;
  return (chunk) => {
    const text = decoder.write(chunk);
    const lines = text.slice(endedOnReturn && text.startsWith("\n") ? 1 : 0).split(/\r\n?|\n/);
    endedOnReturn = text.endsWith("\r");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  };
}

function eventReader(onEvent: OnEvent): (line: string) => void {
  let name = "";
  let data: string[] = [];
  return (line) => {
    // Trimming also takes off a byte-order mark.
    const field = line.trimStart();
    if (field.startsWith("event:")) name = field.slice("event:".length).trim();
    else if (field.startsWith("data:")) data.push(field.slice("data:".length));
    if (line !== "") return;

    const json = data.join("\n").trim();
    if (name === "error") throw reportedError(parsed(json));
    if (name && name !== "ping" && json) onEvent(JSON.parse(json));
    name = "";
    data = [];
  };
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
