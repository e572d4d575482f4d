import fc from "fast-check";
import { expect, test } from "vitest";
import { digestCommand } from "../../src/features/digest/command.js";
import { history } from "../../src/features/history/feature.js";
import { remindersCommand } from "../../src/features/reminders/command.js";
import { settingsCommand as settings } from "../../src/features/settings/command.js";
import { taskCommand as task } from "../../src/features/tasks/feature.js";
import { trace } from "../../src/features/trace/feature.js";
import { decodeButton, encodeButton } from "../../src/platforms/buttons.js";
import { parseCommandLine } from "../../src/platforms/command-line.js";
import { RICH_COMMANDS } from "./recording-host.js";

const parse = (line: string) =>
  parseCommandLine(line, [
    ...RICH_COMMANDS,
    digestCommand(() => {}),
    remindersCommand,
    ...history.commands,
    settings,
    task,
    ...trace.commands,
  ]);

test.each([
  ["/trace", {}],
  ["/TRACE Full", { mode: "full" }],
  ["/history 2", { page: "2" }],
  ["/history export", { export: "markdown" }],
  ["/settings 北京", { timezone: "北京" }],
  ["/settings timezone：New York language:繁體中文", { timezone: "New York", language: "zh-TW" }],
  ["/settings persona You teach a language well", { persona: "You teach a language well" }],
  ["/task goal: one\ntwo goal: three", { goal: "one\ntwo goal: three" }],
  ["/task goal setting for 2050", { goal: "goal setting for 2050" }],
  ["/unknown words", {}],
  ["/knowledge add https://x.io/y_z?page=2 here", { add: "https://x.io/y_z?page=2", here: "on" }],
  ["/knowledge https://x.io/here", { add: "https://x.io/here" }],
  ["/knowledge add [The guide](https://x.io/a_(b)) here", { add: "https://x.io/a_(b)", here: "on" }],
  ["/knowledge add The guide (https://x.io/y)", { add: "https://x.io/y" }],
  ["/knowledge add <https://x.io/y>", { add: "https://x.io/y" }],
  ["/knowledge here", { here: "on" }],
  ["/knowledge add here", { here: "on" }],
  ["/knowledge file", {}],
  ["/knowledge file here", { here: "on" }],
  ["/knowledge remove start here", { remove: "start here" }],
  ["/知识库 添加 https://x.io/a，这里", { add: "https://x.io/a，", here: "on" }],
  ["/知识库 添加 https://x.io/指南 这里", { add: "https://x.io/指南", here: "on" }],
  ["/知识库 添加https://x.io/", { add: "https://x.io/" }],
  ["/reminders cancel a1 reason: thanks all", { cancel: "a1", reason: "thanks all" }],
  ["/helpdesk off", { off: "on" }],
  ["/digest repeat:every Monday at:09:00 now:True", { repeat: "every Monday", at: "09:00", now: "on" }],
  ["/digest now:False off:no", {}],
  ["/settings answer_all:yes answer_posts:否", { answer_all: "on", answer_posts: "off" }],
  ["/settings persona:Yes language:no", { persona: "Yes", language: "no" }],
  ["/helpdesk en", { language: "en" }],
  [
    "/teach\nQuestion: Where?\nAnswer: On this page: one\nremove=two\nanswer: three",
    { question: "Where?", answer: "On this page: one\nremove=two\nanswer: three" },
  ],
  ["/teach answer: Here. question: Where?", { question: "Where?", answer: "Here." }],
  ["/teach Where? answer: [Here](https://x.io)", { question: "Where?", answer: "[Here](https://x.io)" }],
  ["/教 问题：在哪？答案：这里。", { question: "在哪？", answer: "这里。" }],
  ["/teach remove 3", { remove: "3" }],
  ["/teach page:2 remove:3", { page: "2", remove: "3" }],
  ["/feedback up", { vote: "up" }],
])("%j has its options", (line, options) => {
  expect(parse(line)?.options).toEqual(options);
});

test.each(["hello", "/", "/etc/hosts is what?", "a /trace", "/教程在哪"])("%j is no command", (line) => {
  expect(parse(line)).toBeUndefined();
});

test("a button's options survive encoding", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (value) => {
      const action = { command: "history", options: { value } };
      expect(decodeButton(encodeButton({ label: "", ...action }))).toEqual(action);
    }),
  );
});
