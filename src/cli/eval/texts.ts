import { commandLine } from "../../base/command-line.js";
import { operatorCatalogue } from "../../base/locale/operator.js";

export const evalTexts = operatorCatalogue({
  en: {
    badCap: "--max-usd takes an amount of dollars, such as 0.5.",
    badScope: "--in takes the id of a help desk or a server, such as discord:123456789.",
    plan: (count: number, model: string, cap: string): string =>
      `This spends at most ${cap}, out of TOTAL_DAILY_USD. Questions: ${count}. Model: ${model}.`,
    ignored: (names: string): string => `Columns that are not read: ${names}`,
    scope: (sources: string, taught: number): string => `Sources: ${sources}. Taught answers: ${taught}.`,
    leftOut: (count: number): string =>
      `Sources that are kept to other places: ${count}. To ask as in a help desk, give its id to --in.`,
    nothingOwn: (id: string): string =>
      `${id} is no help desk, and has no sources or taught answers of its own. Is the id right?`,
    nothingOpen: (): string =>
      `No source is open to the whole bot. Name a help desk or a server with --in, or add one with \`${commandLine("knowledge add")}\`.`,
    nothingIn: (id: string): string => `${id} has neither sources nor taught answers to answer from.`,
    verdicts: {
      right: "Right",
      wrong: "Wrong",
      wrongly_silent: "Wrongly silent",
      wrongly_answered: "Wrongly answered",
      unasked: "Unasked",
    },
    heading: (verdict: string, line: number, question: string): string =>
      `${verdict}, line ${line}: ${question}`,
    cited: (sources: string): string => `Cited: ${sources}`,
    taught: (id: string, question: string): string => `taught answer ${id} (${question})`,
    outcomes: {
      unknown: "It did not know, or called staff.",
      uncited: "It cited nothing, and did not mark the answer as unknown.",
    },
    lacksSource: (source: string): string => `Not cited: ${source}`,
    lacksWords: (words: string): string => `Missing words: ${words}`,
    figures: (first: string, all: string, cost: string): string =>
      `${first} to the first word, ${all} in all, ${cost}`,
    unasked: (lines: string, cause: string): string => `Unasked, line ${lines}: ${cause}`,
    causes: {
      cap: "what is left of the cap does not cover the longest possible answer. Raise --max-usd.",
      total_budget: "what is left of TOTAL_DAILY_USD does not cover the longest possible answer.",
      failures: "the run ended after several failures in a row.",
      stopped: "the run was stopped.",
    },
    failed: (cause: string): string => `it failed (${cause}). \`${commandLine("doctor")}\` checks the model.`,
    medians: (first: string, all: string): string => `Median: ${first} to the first word, ${all} in all`,
    spent: (spent: string, cap: string): string => `Spent: ${spent} of ${cap}`,
  },
  "zh-CN": {
    badCap: "--max-usd 应为美元金额，例如 0.5。",
    badScope: "--in 应为答疑台或服务器的 ID，例如 discord:123456789。",
    plan: (count, model, cap) =>
      `本次最多花费 ${cap}，计入 TOTAL_DAILY_USD。共 ${count} 个问题，模型为 ${model}。`,
    ignored: (names) => `不读取的列：${names}`,
    scope: (sources, taught) => `来源：${sources}。工作人员教的答案：${taught} 条。`,
    leftOut: (count) => `另有 ${count} 个来源只用于别处。要按某个答疑台提问，请用 --in 指定它的 ID。`,
    nothingOwn: (id) => `${id} 不是答疑台，也没有自己的来源或教过的答案。ID 填对了吗？`,
    nothingOpen: () =>
      `没有对整个机器人开放的来源。请用 --in 指定答疑台或服务器，或用 \`${commandLine("knowledge add")}\` 添加来源。`,
    nothingIn: (id) => `${id} 既没有可用的来源，也没有教过的答案。`,
    verdicts: {
      right: "正确",
      wrong: "答错",
      wrongly_silent: "该答未答",
      wrongly_answered: "不该答却答了",
      unasked: "未提问",
    },
    heading: (verdict, line, question) => `${verdict}，第 ${line} 行：${question}`,
    cited: (sources) => `引用：${sources}`,
    taught: (id, question) => `教过的答案 ${id}（${question}）`,
    outcomes: { unknown: "它表示不知道，或找了工作人员。", uncited: "它没有引用来源，也没有标明不知道。" },
    lacksSource: (source) => `没有引用：${source}`,
    lacksWords: (words) => `缺少关键词：${words}`,
    figures: (first, all, cost) => `首字 ${first}，全程 ${all}，${cost}`,
    unasked: (lines, cause) => `未提问，第 ${lines} 行：${cause}`,
    causes: {
      cap: "剩余额度不够支付最长的回答，请调高 --max-usd。",
      total_budget: "TOTAL_DAILY_USD 的余额不够支付最长的回答。",
      failures: "连续失败多次，评测已结束。",
      stopped: "评测被中止。",
    },
    failed: (cause) => `出错了（${cause}）。可用 \`${commandLine("doctor")}\` 检查模型。`,
    medians: (first, all) => `中位数：首字 ${first}，全程 ${all}`,
    spent: (spent, cap) => `花费 ${spent}，上限 ${cap}`,
  },
  "zh-TW": {
    badCap: "--max-usd 應為美元金額，例如 0.5。",
    badScope: "--in 應為答疑台或伺服器的 ID，例如 discord:123456789。",
    plan: (count, model, cap) =>
      `本次最多花費 ${cap}，計入 TOTAL_DAILY_USD。共 ${count} 個問題，模型為 ${model}。`,
    ignored: (names) => `不讀取的欄：${names}`,
    scope: (sources, taught) => `來源：${sources}。工作人員教的答案：${taught} 則。`,
    leftOut: (count) => `另有 ${count} 個來源只用於別處。要依某個答疑台提問，請用 --in 指定它的 ID。`,
    nothingOwn: (id) => `${id} 不是答疑台，也沒有自己的來源或教過的答案。ID 填對了嗎？`,
    nothingOpen: () =>
      `沒有對整個機器人開放的來源。請用 --in 指定答疑台或伺服器，或用 \`${commandLine("knowledge add")}\` 新增來源。`,
    nothingIn: (id) => `${id} 既沒有可用的來源，也沒有教過的答案。`,
    verdicts: {
      right: "正確",
      wrong: "答錯",
      wrongly_silent: "該答未答",
      wrongly_answered: "不該答卻答了",
      unasked: "未提問",
    },
    heading: (verdict, line, question) => `${verdict}，第 ${line} 行：${question}`,
    cited: (sources) => `引用：${sources}`,
    taught: (id, question) => `教過的答案 ${id}（${question}）`,
    outcomes: { unknown: "它表示不知道，或找了工作人員。", uncited: "它沒有引用來源，也沒有標明不知道。" },
    lacksSource: (source) => `沒有引用：${source}`,
    lacksWords: (words) => `缺少關鍵字：${words}`,
    figures: (first, all, cost) => `首字 ${first}，全程 ${all}，${cost}`,
    unasked: (lines, cause) => `未提問，第 ${lines} 行：${cause}`,
    causes: {
      cap: "剩餘額度不夠支付最長的回答，請調高 --max-usd。",
      total_budget: "TOTAL_DAILY_USD 的餘額不夠支付最長的回答。",
      failures: "連續失敗多次，評測已結束。",
      stopped: "評測被中止。",
    },
    failed: (cause) => `發生錯誤（${cause}）。可用 \`${commandLine("doctor")}\` 檢查模型。`,
    medians: (first, all) => `中位數：首字 ${first}，全程 ${all}`,
    spent: (spent, cap) => `花費 ${spent}，上限 ${cap}`,
  },
});
