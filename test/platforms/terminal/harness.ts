import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";
import { TerminalPlatform } from "../../../src/platforms/terminal/platform.js";
import { recordingHost } from "../recording-host.js";

/** A terminal that is not started yet. */
export function terminal(interactive: boolean) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const state = { printed: "", hasLeft: false };
  output.setEncoding("utf8").on("data", (chunk: string) => {
    state.printed += chunk;
  });
  const onLeave = () => {
    state.hasLeft = true;
  };
  const platform = new TerminalPlatform({ input, output, interactive, name: "Mei", locale: "en", onLeave });
  onTestFinished(() => platform.stop());
  return {
    platform,
    input,
    output,
    state,
    screen: () => stripVTControlCharacters(state.printed),
    ...recordingHost(),
  };
}
