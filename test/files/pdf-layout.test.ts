import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PICTURE_MARK } from "../../src/files/notation.js";
import { pdfToText } from "../../src/files/pdf/read.js";
import { at, box, column, grid, pdfOf, picture, rows, rule, SCAN } from "../support/pdf.js";

const read = async (pdf: Buffer) => (await pdfToText(pdf, Infinity)).text;
const page = (...parts: (string | string[])[]) => read(pdfOf([parts.flat()]));
const lines = (...all: (string | string[])[]) => all.flat().join("\n");
/** Lines of running text, about 125 points wide. */
const prose = (name: string, length = 5) =>
  Array.from({ length }, (_, index) => `${name}${index} and the words go on and`);
const inTurns = (...columns: string[][]) =>
  (columns[0] ?? []).flatMap((_, index) => columns.map((one) => one[index] ?? ""));

describe("reading order", () => {
  it("follows position, not the order of drawing", async () => {
    expect(await page(at(50, 130, "third"), at(80, 100, "second"), at(60, 100, "first"))).toBe(
      "first second\nthird",
    );
  });

  const TITLE = "A title that is long enough to reach over all the columns of this page, from left to right";
  it.each([
    ["one after the other", (columns: string[][]) => columns.flat()],
    ["from the last to the first", (columns: string[][]) => columns.toReversed().flat()],
    ["line by line", (columns: string[][]) => inTurns(...columns)],
  ])("reads two and three columns under a title, drawn %s", async (_name, draw) => {
    for (const texts of [
      ["a", "b"],
      ["a", "b", "c"],
    ].map((names) => names.map((name) => prose(name)))) {
      const columns = texts.map((text, index) => column(50 + 150 * index, 100, text));
      expect(await page(at(50, 80, TITLE), draw(columns), at(50, 175, TITLE))).toBe(
        lines(TITLE, ...texts, TITLE),
      );
    }
  });

  it("keeps a page's header and number out of its columns", async () => {
    const [left, right] = [prose("a"), prose("b", 3)];
    expect(
      await page(
        at(50, 50, "Journal"),
        at(300, 50, "May"),
        column(50, 100, left),
        column(200, 100, right),
        at(50, 780, "7"),
      ),
    ).toBe(lines("Journal May", left, right, "7"));
  });

  it("reads columns whose justified lines have wide spaces", async () => {
    const words = ["one", "seven", "eleven", "fourteen"];
    const lineOf = (name: string) => `${name} ${words.join(" ")}`;
    const [left, right] = [["a", "b", "c"].map(lineOf), ["d", "e", "f"].map(lineOf)];
    expect(await page("9 Tw", column(50, 100, left), column(250, 100, right))).toBe(lines(left, right));
  });

  it("reads columns of only two lines", async () => {
    const [left, right] = [prose("a", 2), prose("b", 2)];
    expect(await page(column(50, 100, left), column(200, 100, right))).toBe(lines(left, right));
  });

  it("finds no columns where the gaps of justified Chinese line up", async () => {
    const [left, right] = [
      ["长沙分馆每天上午九点开放", "不得携带食物和饮料进入阅", "借出的图书应在三十天之内"],
      ["读者凭证入内并且保持安静", "览室也不得在馆内大声喧哗", "归还逾期每天收取一角费用"],
    ];
    const starts = [
      [50, 179],
      [54, 176.5],
      [55, 177.5],
    ] as const;
    const drawn = starts.flatMap((xs, row) =>
      rows([...xs], 100 + 14 * row, [[left[row] ?? "", right[row] ?? ""]]),
    );
    expect((await page(drawn)).replace(/\s/g, "")).toBe(inTurns(left, right).join(""));
  });

  it("reads two lists on a slide one after the other", async () => {
    expect(await page(column(50, 100, ["• 便宜", "• 方便"]), column(300, 100, ["• 较慢", "• 较大"]))).toBe(
      "• 便宜\n• 方便\n• 较慢\n• 较大",
    );
  });

  it.each([0, 90, 180, 270])(
    "reads a page that is turned by %i degrees, and one that is drawn so",
    async (degrees) => {
      const table = rows([50, 150, 250], 100, [
        ["a", "b", "c"],
        ["1", "", "3"],
      ]);
      const [cos, sin] = [Math.cos, Math.sin].map((of) => Math.round(of((degrees * Math.PI) / 180))) as [
        number,
        number,
      ];
      const turn = `1 0 0 1 300 400 cm ${cos} ${sin} ${-sin} ${cos} 0 0 cm 1 0 0 1 -300 -600 cm`;
      expect([await read(pdfOf([table], `/Rotate ${degrees}`)), await page(turn, table)]).toEqual(
        Array(2).fill("a | b | c\n1 |  | 3"),
      );
    },
  );

  it("puts a slanted watermark last", async () => {
    expect(
      await page(
        at(50, 100, "The terms of"),
        "q .7 .7 -.7 .7 550 150 cm",
        at(50, 100, "DRAFT", 40),
        "Q",
        at(50, 114, "the sale"),
      ),
    ).toBe("The terms of\nthe sale\nDRAFT");
  });

  it("reads vertical Chinese from the right, in a vertical font or a character at a time", async () => {
    const verses = ["床前明月光︐", "疑是地上霜︒"];
    const inFont = verses.map((verse, index) => at(500 - 20 * index, 100, verse, 10, "Vertical")).reverse();
    const stacked = verses.flatMap((verse, index) => column(500 - 20 * index, 100, [...verse], 12));
    expect([await page(inFont), await page(stacked)]).toEqual(Array(2).fill("床前明月光，\n疑是地上霜。"));
  });

  it("keeps upright numbers and signs in a vertical line, and its header out of it", async () => {
    const line = [..."本馆成立于民国", "12", ..."年占地三", "+", ..."五亩藏书十万册"].map((text, index) =>
      at(text === "+" ? 502 : 500, 100 + 11 * index, text),
    );
    expect(await page(at(460, 60, "馆史资料"), line)).toBe(
      "本馆成立于民国12年占地三+五亩藏书十万册\n馆史资料",
    );
  });

  it("reads Hebrew from the right", async () => {
    expect(await page(at(50, 100, "םלוע 12 םולש"))).toBe("שלום 12 עולם");
  });

  it("loses no word, wherever it stands", async () => {
    const place = fc.tuple(
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 5, max: 30 }),
      fc.constantFrom(6, 10, 12),
    );
    const places = fc.uniqueArray(place, {
      minLength: 1,
      maxLength: 60,
      size: "max",
      selector: ([x, y]) => `${x} ${y}`,
    });
    await fc.assert(
      fc.asyncProperty(places, fc.boolean(), async (all, isRuled) => {
        const words = all.map(([x, y, size], index) => at(40 * x, 9 * y, `w${index}x`, size));
        const text = await page(words, isRuled ? grid([35, 195, 395], [42, 114, 204]) : []);
        expect(new Set(text.match(/w\d+x/g)).size).toBe(all.length);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe("a table without borders", () => {
  const XS = [50, 150, 250, 350];
  const CELLS = [
    ["Room", "Day", "Seats", "Fee"],
    ["Pine Hall", "", "40", "200"],
    ["Plum Room", "Saturday", "", "80"],
    ["Loft", "Sunday", "25", "150"],
  ];
  const TEXT = CELLS.map((row) => row.join(" | ")).join("\n");
  const drawn = rows(XS, 100, CELLS);

  it.each([
    ["row by row", drawn],
    [
      "with the first cell of each row last",
      CELLS.flatMap((_, row) => [1, 2, 3, 0].map((cell) => drawn[4 * row + cell] ?? "")),
    ],
    ["column by column", XS.flatMap((_, cell) => drawn.filter((_, index) => index % 4 === cell))],
  ])("keeps its empty cells in place, drawn %s", async (_name, parts) => {
    expect(
      await page(at(50, 70, "Prices", 14), parts, at(50, 190, "All prices include tax, and hold until May.")),
    ).toBe(`Prices\n\n${TEXT}\n\nAll prices include tax, and hold until May.`);
  });

  it("has numbers on the right of a column under a name on its left or in its middle", async () => {
    const header = [at(50, 100, "品名"), at(150, 100, "单价"), at(290, 100, "数量")];
    const body = [
      at(50, 120, "茶"),
      at(220, 120, "8"),
      at(340, 120, "12"),
      at(50, 140, "咖啡"),
      at(345.5, 140, "3"),
    ];
    expect(await page(header, body)).toBe("品名 | 单价 | 数量\n茶 | 8 | 12\n咖啡 |  | 3");
  });

  it.each([
    ["top", 120],
    ["middle", 126],
  ])("joins a wrapped cell, with the others at the %s", async (_name, y) => {
    const wrapped = [
      at(50, y, "松厅"),
      column(150, 120, ["可容纳四十人，需提", "前三天预约"], 12),
      at(300, y, "200"),
    ];
    expect(
      await page(
        rows([50, 150, 300], 100, [["场地", "说明", "价格"]]),
        wrapped.flat(),
        rows([50, 150, 300], 152, [["竹楼", "", "80"]]),
      ),
    ).toBe("场地 | 说明 | 价格\n松厅 | 可容纳四十人，需提前三天预约 | 200\n竹楼 |  | 80");
  });

  it("parts cells that nearly touch", async () => {
    expect(
      await page(
        rows([50, 73, 96], 100, [
          ["方法", "上午", "下午"],
          ["基线", "", "有空"],
          ["本文", "已满", "有空"],
        ]),
      ),
    ).toBe("方法 | 上午 | 下午\n基线 |  | 有空\n本文 | 已满 | 有空");
  });

  it("parts a spreadsheet's cells, though no row has a wide gap between them", async () => {
    const body = [
      rows(
        [50, 103.5],
        114,
        [
          ["2026-03-01", "工资"],
          ["2026-03-02", "房租"],
        ],
        14,
      ),
      rows(
        [160, 183],
        114,
        [
          ["500", "900"],
          ["200", "700"],
        ],
        14,
      ),
    ];
    expect(
      await page(rows([50, 103.5, 155, 181], 100, [["日期", "摘要", "金额", "余额"]]), body.flat()),
    ).toBe("日期 | 摘要 | 金额 | 余额\n2026-03-01 | 工资 | 500 | 900\n2026-03-02 | 房租 | 200 | 700");
  });

  it("does not part a number from the Chinese before it", async () => {
    const names = [100, 120].flatMap((y) => [at(50, y, "清洁服务"), at(92.5, y, "1")]);
    expect(await page(names, at(50, 140, "押金"), column(200, 100, ["20", "30", "40"], 20))).toBe(
      "清洁服务1 | 20\n清洁服务1 | 30\n押金 | 40",
    );
  });

  it("takes a row without a number for a row", async () => {
    const cells = [
      ["项目", "说明", "金额"],
      ["场地", "含投影仪和音响设备", "200"],
      ["押金", "含投影仪和音响设备", ""],
    ];
    expect(await page(rows([50, 150, 300], 100, cells))).toBe(
      lines(cells.map((row) => row.join(" | ").trim())),
    );
  });

  it("has rows whose centred cells share no line", async () => {
    const row = (y: number, name: string) => [
      at(50, y + 7, name),
      ...column(150, y, ["可容纳四十人，需提", "前三天预约"]),
    ];
    expect(await page(row(100, "松厅"), row(138, "竹楼"))).toBe(
      "松厅 | 可容纳四十人，需提前三天预约\n竹楼 | 可容纳四十人，需提前三天预约",
    );
  });

  it.each([
    [[["Shed", "", "", "60"]], "Shed |  |  | 60"],
    [
      [
        ["Shed", "Monday", "", "60"],
        ["Yard", "", "9", "70"],
      ],
      "Shed | Monday |  | 60\nYard |  | 9 | 70",
    ],
  ])("keeps its columns where it goes on without its header (%#)", async (rest, text) => {
    expect(await read(pdfOf([[...drawn, at(50, 780, "Page 1")], rows(XS, 100, rest)]))).toBe(
      `${TEXT}\n\nPage 1\n\n${text}`,
    );
  });

  it("is not taken for columns if its cells are paragraphs", async () => {
    const cells = ["a", "b", "c", "d", "e", "f"].map((name) => prose(name, 3));
    const parts = cells.flatMap((text, index) =>
      column(50 + 200 * (index % 2), 100 + 54 * (index >> 1), text),
    );
    const [a, b, c, d, e, f] = cells.map((text) => text.join(" "));
    expect(await page(parts)).toBe(`${a} | ${b}\n${c} | ${d}\n${e} | ${f}`);
  });

  it("is not made of a list, of contents or of code", async () => {
    expect(
      await page(
        rows([50, 95], 100, [
          ["第一条", "按年缴费。"],
          ["第二条", "押金不退。"],
        ]),
      ),
    ).toBe("第一条 按年缴费。\n第二条 押金不退。");
    expect(
      await page(
        rows([50, 80, 200], 100, [
          ["1", `Aims ${". ".repeat(12)}`, "3"],
          ["2", `Rules ${". ".repeat(12)}`, "9"],
        ]),
      ),
    ).toBe("1 Aims … 3\n2 Rules … 9");
    const code = ["make       # build", "make all   # more", "ls -l      # list"];
    expect(await page(code.map((line, index) => at(50, 100 + 12 * index, line, 10, "Mono")))).toBe(
      lines(code),
    );
  });
});

describe("a table with borders", () => {
  it("keeps empty cells and columns, and joins wrapped cells", async () => {
    const cells = [
      rows([54, 104, 204, 254], 114, [["场地", "说明", "", "价格"]]),
      at(54, 140, "松厅"),
      column(104, 134, ["可容纳四十人，需提", "前三天预约"], 12),
      at(280, 174, "80"),
    ];
    expect(await page(grid([50, 100, 200, 250, 300], [100, 120, 160, 180]), cells.flat())).toBe(
      "场地 | 说明 |  | 价格\n松厅 | 可容纳四十人，需提前三天预约 |  |\n|  |  | 80",
    );
  });

  it("repeats a merged cell, and parts text that touches a border", async () => {
    const borders = [
      grid([50, 100, 200], [100, 120, 160]),
      rule(100, 140, 200, 140),
      rule(150, 120, 150, 160),
    ];
    const cells = [
      at(54, 114, "区"),
      at(140, 114, "时段"),
      at(54, 144, "东"),
      rows([143, 151], 134, [
        ["1", "2"],
        ["3", "4"],
      ]),
    ];
    expect(await page(borders.flat(), cells.flat())).toBe("区 | 时段 | 时段\n东 | 1 | 2\n东 | 3 | 4");
  });

  it("has rows where no rule is between them", async () => {
    const cells = [
      ["Item", "In", "Out"],
      ["Rent", "", "900"],
      ["Pay", "2,000", ""],
    ];
    expect(await page(grid([50, 150, 200, 250], [100, 120, 200]), rows([54, 154, 204], 114, cells))).toBe(
      "Item | In | Out\nRent |  | 900\nPay | 2,000 |",
    );
  });

  it("keeps the values of a form in their columns", async () => {
    const field = (x: number, value: string) =>
      `<</Subtype/Widget/FT/Tx/T(f${x})/V(${value})/Rect[${x} 662 ${x + 46} 678]>>`;
    const parts = [
      grid([50, 100, 150, 200], [100, 120, 140]),
      rows([54, 104, 154], 114, [["Item", "In", "Out"], ["Rent"]]),
    ];
    expect(await read(pdfOf([parts.flat()], `/Annots[${field(102, "")}${field(152, "900")}]`))).toBe(
      "Item | In | Out\nRent |  | 900",
    );
  });
});

describe("a line", () => {
  it("of Chinese that wraps goes on without a space, and a paragraph's last does not", async () => {
    const text = [
      "长沙分馆每天上午九点开放，读者凭",
      "证入内，不得携带食物和饮料进入阅",
      "览室",
      "联系电话另行通知",
    ];
    expect(await page(column(50, 100, text))).toBe(`${text.slice(0, 3).join("")}\n${text[3]}`);
  });

  it("of Chinese gains no spaces from being justified", async () => {
    expect(await page("3 Tc", at(50, 100, "关于开放的通知"))).toBe("关于开放的通知");
  });

  it("marks powers, indices, fractions and struck text", async () => {
    const power = [
      at(50, 100, "10"),
      at(61.2, 96, "-4", 6),
      at(72, 100, "H"),
      at(79.3, 102, "2", 6),
      at(82.7, 100, "O"),
    ];
    const fraction = [at(50, 140, "x ="), at(68, 133, "a+b"), rule(68, 137.5, 85, 137.5), at(73.7, 147, "2")];
    const prices = [at(50, 180, "$9 $7"), rule(50, 177, 61, 177), rule(64, 181.5, 75, 181.5)];
    expect(await page(power, fraction, prices)).toBe("10^(-4) H₂O\nx = (a+b)/2\n~~$9~~ $7");
  });
});

it.each([
  ["radicals", "⻓沙分馆的⻄⻔，⽤⼾凭证⼊内！", "长沙分馆的西门，用户凭证入内！"],
  ["radicals in Traditional text", "⽤⼾開⾨", "用戶開門"],
  ["compatibility ideographs", "\uF9DD\uF961（Ａ１）：①", "利率（Ａ１）：①"],
  ["a character that shares its glyph", "塑\u3B35", "塑胶"],
  ["a title that is spread out", "会 议 纪 要", "会议纪要"],
  ["ligatures", "oﬃce ﬁle ﬂat", "office file flat"],
  [
    "TeX's ligatures at control codes",
    "di\x0Eculties, e\x0Ecient e↵orts of the sta\x0B and others",
    "difficulties, efficient efforts of the staff and others",
  ],
])("gives %s as ordinary characters", async (_name, drawn, text) => {
  expect(await page(at(10, 100, drawn))).toBe(text);
});

it("puts an accent on the letter that is drawn under it", async () => {
  expect(await page(at(50, 100, "l"), at(50, 100, "¨"), at(52.2, 100, "u"))).toBe("lü");
});

it("has a character for every radical that Unicode gives one", async () => {
  const radicals = Array.from({ length: 0x74 }, (_, index) => String.fromCharCode(0x2e80 + index));
  const text = await page(at(10, 100, radicals.join(""), 4));
  expect([[...text].length, text.match(/[\u2E80-\u2EFF]/g), text.at(-1)]).toEqual([
    0x74,
    ["⺀", "\u2E9A"],
    "龟",
  ]);
});

describe("a picture", () => {
  const around = (...parts: (string | string[])[]) =>
    page(at(50, 200, "Before"), parts.flat(), at(50, 400, "After"));

  it.each([
    ["a photo", [picture(50, 220, 200, 150)]],
    ["a photo in strips", [0, 50, 100].map((down) => picture(50, 220 + down, 200, 50))],
    ["a bar chart", [60, 120, 90].map((height, index) => box(50 + 60 * index, 370 - height, 30, height))],
    ["a line chart", ["50 450 m 100 550 l 150 480 l 200 560 l S"]],
  ])("leaves a mark where it stood: %s", async (_name, parts) => {
    expect(await around(parts)).toBe(`Before\n\n${PICTURE_MARK}\n\nAfter`);
  });

  it("leaves its mark in its cell", async () => {
    expect(
      await page(
        grid([50, 100, 200], [100, 120, 200]),
        rows([54, 104], 114, [["Name", "Photo"], ["Ann"]]),
        picture(110, 125, 60, 70),
      ),
    ).toBe(`Name | Photo\nAnn | ${PICTURE_MARK}`);
  });

  it("is not a bullet, a rule, a shaded box or a background", async () => {
    expect(await around(picture(40, 192, 8, 8), picture(50, 300, 400, 2), box(45, 380, 200, 60))).toBe(
      "Before\nAfter",
    );
    expect(await page(SCAN, column(50, 100, prose("a")))).toBe(lines(prose("a")));
  });

  it("is not a logo on every page, though photos in one place are", async () => {
    const pages = ["a", "b", "c", "d"].map((name) => [
      picture(480, 20, 80, 40),
      at(50, 200, name),
      picture(50, 300, 100, 100),
    ]);
    expect(await read(pdfOf(pages))).toBe(
      ["a", "b", "c", "d"].map((name) => `${name}\n\n${PICTURE_MARK}`).join("\n\n"),
    );
  });

  it.each([
    ["with no state saved", "600 0 0 800 0 0 cm /I Do"],
    ["inside a clip", "q 600 0 0 800 0 0 cm q 0 0 1 1 re W n /I Do Q Q"],
    ["with the transform undone", "500 0 0 800 0 0 cm /I Do .002 0 0 .00125 0 0 cm"],
    [
      "under a line of text",
      `${SCAN} ${at(20, 790, "Downloaded from the library of the town on the first of May, and not to be passed on", 8)}`,
    ],
  ])("is known as a scan %s", async (_name, scan) => {
    expect((await pdfToText(pdfOf([at(50, 100, "One"), scan]), Infinity)).unreadPages).toEqual([2]);
  });

  it("under a table leaves the table whole", async () => {
    const table = rows([50, 200, 350], 300, [
      ["a", "b", "c"],
      ["1", "2", "3"],
    ]);
    expect(await page(picture(150, 250, 120, 120), table)).toBe(`a | b | c\n1 | 2 | 3\n\n${PICTURE_MARK}`);
  });

  it("that is a seal leaves the line under it whole", async () => {
    const seal = "100 500 m 130 530 l 100 560 l 70 530 l h S";
    expect(await page(at(50, 200, "Before"), at(100, 275, "2026"), at(124, 275, "年九月十五日"), seal)).toBe(
      `Before\n2026年九月十五日\n\n${PICTURE_MARK}`,
    );
  });

  it("is no text", async () => {
    await expect(page(picture(50, 220, 200, 150))).rejects.toMatchObject({
      problem: "no_text",
      unreadPages: [1],
    });
  });

  it("that fills a slide does not take its title along", async () => {
    expect(
      await pdfToText(pdfOf([at(50, 100, "One"), [SCAN, at(50, 100, "Part two", 28)]]), Infinity),
    ).toEqual({ text: "One\n\nPart two", unreadPages: [2] });
  });
});

describe("text of several sizes", () => {
  it("keeps apart the small lines beside a large title", async () => {
    const details = [at(400, 92, "Date: 1 Oct"), at(396, 104, "Due: 31 Oct")];
    expect(await page(at(50, 102, "INVOICE", 28), details)).toMatch(/^INVOICE\W+Date: 1 Oct\W+Due: 31 Oct$/);
  });

  it("takes neither the labels under a large figure nor the lines beside it for indices", async () => {
    const under = [at(50, 100, "45", 48), at(61, 122, "志愿者"), at(56, 136, "同比持平")];
    expect(await page(under)).toBe("45\n志愿者\n同比持平");
    const beside = [at(50, 112, "01", 24), ...column(86, 100, ["网上报名", "费用五元"])];
    expect(await page(beside)).toBe("01 网上报名\n费用五元");
  });

  it("gives a drop capital to its word", async () => {
    const text = ["he library is open", "until nine on", "weekdays."];
    expect(await page(at(50, 128, "T", 48), column(80, 100, text))).toBe(`T${lines(text)}`);
  });

  it("strikes a price in two fonts as one", async () => {
    expect(await page(at(50, 100, "￥"), at(60, 100, "80"), rule(50, 97, 71, 97))).toBe("~~￥80~~");
  });
});

it("keeps an accountant's currency sign with its amount, and not with the cell before", async () => {
  const row = (y: number, name: string, count: string, price: string) =>
    rows([50, 180, 197, 250], y, [[name, count, "$", price]]);
  expect(
    await page(
      rows([50, 130, 194], 100, [["Item", "Count", "Unit price"]]),
      row(115, "Chairs", "40", "12.50"),
      row(130, "Urns", "12", "80.00"),
    ),
  ).toBe("Item | Count | Unit price\nChairs | 40 | $12.50\nUrns | 12 | $80.00");
});

it("parts an amount that its format pads with a space from the note beside it", async () => {
  const cells = [
    ["Chairs", "12.50 ", "grey"],
    ["Urns", "80.00 ", "steel"],
  ];
  expect(
    await page(rows([50, 130, 201], 100, [["Item", "Paid", "Note"]]), rows([50, 170, 201], 115, cells, 15)),
  ).toBe("Item | Paid | Note\nChairs | 12.50 | grey\nUrns | 80.00 | steel");
});
