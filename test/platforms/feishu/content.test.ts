import { expect, test } from "vitest";
import { contentOf } from "../../../src/platforms/feishu/content.js";
import { cardsOf } from "../../../src/platforms/feishu/outgoing.js";
import { GENERAL } from "../../support/bot.js";

const read = (type: string, body: object) => contentOf("om_1", type, JSON.stringify(body)).text;
const plain = (content: string) => ({ tag: "plain_text", content });

test("a post keeps its struck words, code and links, and names a part that cannot be read", () => {
  const content = [
    [
      { tag: "text", text: "聚会改到", un_escape: false, style: [] },
      { tag: "text", text: "周五", style: ["bold", "lineThrough"] },
      { tag: "a", text: "周六", href: "https://example.org/sat", style: [] },
    ],
    [{ tag: "code_block", language: "GO", text: "a || b\n" }],
    [{ tag: "md", text: "~~旧的~~ **新的**" }],
    [{ tag: "hologram", key: "x" }],
  ];
  expect(read("post", { title: "通知", content }).split("\n")).toEqual([
    "通知",
    "聚会改到~~周五~~周六 (https://example.org/sat)",
    ...["```go", "a || b", "```"],
    "~~旧的~~ **新的**",
    "[Unsupported content: hologram]",
  ]);
});

test("tildes in two paragraphs of a post do not strike what lies between", () => {
  const content = ["好的~~明天", "见~~"].map((text) => [{ tag: "text", text }]);
  expect(read("post", { content })).toBe("好的\\~\\~明天\n见\\~\\~");
});

test.for([
  {
    kind: "in several languages",
    card: {
      config: { wide_screen_mode: true },
      i18n_elements: { zh_cn: [{ tag: "markdown", content: "今晚十点停机两小时" }], en_us: [] },
      i18n_header: {
        zh_cn: { title: plain("停机通知"), template: "red" },
        en_us: { title: plain("Downtime") },
      },
    },
    lines: ["停机通知", "Downtime", "今晚十点停机两小时"],
  },
  {
    kind: "with panels, a table, a chart and buttons",
    card: {
      schema: "2.0",
      body: {
        elements: [
          {
            tag: "collapsible_panel",
            elements: [{ tag: "div", text: plain("里面") }],
            header: { title: plain("详情") },
          },
          {
            tag: "table",
            columns: [
              { name: "room", display_name: "场地" },
              { name: "fee", display_name: "费用" },
            ],
            rows: [{ room: "松厅", fee: 200 }, { fee: 0 }],
          },
          { tag: "chart", chart_spec: { type: "bar" } },
          {
            tag: "button",
            text: plain("报名"),
            behaviors: [{ type: "open_url", default_url: "https://example.org" }],
          },
        ],
      },
      header: { title: { tag: "plain_text", i18n_content: { zh_cn: "周报" } }, subtitle: plain("第 3 周") },
    },
    lines: [
      ...["周报", "第 3 周", "详情", "里面", "场地 | 费用", "松厅 | 200", " | 0"],
      ...["[Unsupported content: chart]", "[Button: 报名 (https://example.org)]"],
    ],
  },
  {
    kind: "as rows of spans",
    card: {
      title: "旧卡片",
      elements: [
        [
          { tag: "text", text: "请看" },
          { tag: "a", text: "这里", href: "https://example.org" },
        ],
        [
          {
            tag: "note",
            elements: [
              { tag: "img", image_key: "img_1" },
              { tag: "text", text: "备注" },
            ],
          },
        ],
      ],
    },
    lines: ["旧卡片", "请看这里 (https://example.org)", "[Unsupported content: picture]", "备注"],
  },
  {
    kind: "from a template",
    card: { type: "template", data: { template_id: "AAq1", template_variable: { time: "十点", hours: 2 } } },
    lines: ["[Unsupported content: card template]", "time: 十点", "hours: 2"],
  },
])("every word of a card $kind is read", ({ card, lines }) => {
  expect(read("interactive", card).split("\n")).toEqual(lines);
});

test("the bot's own card reads as its text alone", () => {
  const buttons = [{ label: "Next", command: "history", options: {} }];
  const [card] = cardsOf({ text: "a < b", buttons, ping: { id: "ou_1", name: "Mei" } }, GENERAL);
  expect(contentOf("om_1", "interactive", card?.content ?? "").text).toBe("a < b");
});

test("a to-do, a poll and an event give their words", () => {
  const summary = { title: "", content: [[{ tag: "text", text: "订场地" }]] };
  expect(read("todo", { task_id: "1", summary, due_time: "0" })).toBe("[To-do: 订场地]");
  expect(read("vote", { topic: "哪天", options: ["周五", "周六"] })).toBe("[Poll: 哪天 (周五 / 周六)]");
  expect(read("calendar", { summary: "例会", start_time: "0" })).toBe(
    "[Unsupported content: calendar]\n例会",
  );
});
