import { once } from "node:events";
import { expect, test } from "vitest";
import { gate } from "../../support/scripted-model.js";
import { terminal } from "./harness.js";

const CTRL_C = "\u0003";
const never = () => new Promise<void>(() => {});

test("piped lines that came before the start are answered one by one, up to /q", async () => {
  const { platform, host, input, script, received, invoked, state } = terminal(false);
  const answered = gate();
  script.settled = async () => void (await answered);
  input.end("one\r\n\n  \n/reset\ntwo\n/q\nthree");
  await platform.start(host);
  await expect.poll(() => received).toHaveLength(1);
  expect(invoked).toEqual([]);
  answered.open();
  await expect.poll(() => state.hasLeft).toBe(true);
  expect(received.map(({ text }) => text)).toEqual(["one", "two"]);
  expect(state.printed).toBe("done\n");
});

test("input that has already ended, or output that is closed, makes it leave", async () => {
  const ended = terminal(false);
  await once(ended.input.end().resume(), "end");
  await ended.platform.start(ended.host);
  const closed = terminal(false);
  await closed.platform.start(closed.host);
  closed.output.destroy(new Error("EPIPE"));
  await expect.poll(() => [ended.state.hasLeft, closed.state.hasLeft]).toEqual([true, true]);
});

test("a pipe can answer an approval", async () => {
  const { platform, host, input, script, invoked } = terminal(false);
  const buttons = [{ label: "Approve", command: "approve", options: { id: "x" } }];
  script.settled = never;
  script.store = ({ place }) => platform.send(place, { text: "May I?", buttons }, { key: "a" });
  input.end("do it\n/1\n");
  await platform.start(host);
  await expect.poll(() => invoked).toMatchObject([{ command: "approve", pressed: true }]);
});

test("the prompt comes back while a task runs on, and Ctrl-C stops, then clears, then leaves", async () => {
  const { platform, host, input, script, received, invoked, screen, state } = terminal(true);
  script.settled = never;
  await platform.start(host);
  input.write("/task go\r");
  await expect.poll(screen).toMatch(/done\n> $/);
  input.write("hello\r");
  await expect.poll(() => received).toHaveLength(1);
  input.write(CTRL_C);
  await expect.poll(() => invoked.at(-1)?.command).toBe("stop");
  for (const { id, place } of received)
    await platform.send(place, { text: "Stopped.", replyTo: id }, { key: "a" });
  await expect.poll(screen).toMatch(/Stopped.\n> $/);
  input.write(`half a line${CTRL_C}/help\r`);
  await expect.poll(() => invoked.at(-1)?.command).toBe("help");
  expect(state.hasLeft).toBe(false);
  input.write(CTRL_C);
  await expect.poll(() => state.hasLeft).toBe(true);
});

test("a draft grows in place, without escapes outside code or control sequences", async () => {
  const { platform, state } = terminal(true);
  const place = await platform.directPlace();
  const text = "a\\_b \\\\ `c\\_d`\n```\ne\\*f\n```\n\\[g\\]\u001b]0;title\u0007";
  for (let end = 1; end <= text.length; end++) {
    await platform.edit(place, "a", { text: text.slice(0, end), draft: end < text.length });
  }
  await expect.poll(() => state.printed).toBe("a_b \\ `c\\_d`\n```\ne\\*f\n```\n[g]]0;title\n");
});
