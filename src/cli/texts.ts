import { commandLine } from "../base/command-line.js";
import { operatorCatalogue } from "../base/locale/operator.js";
import { platformTitle, spaced } from "../config/platform-names.js";

export const cliTexts = operatorCatalogue({
  en: {
    running: (platform: string): string =>
      `The bot is running on ${platform}. Mention it in a message there to talk to it. Ctrl-C stops it.`,
    needsTerminal: `init asks questions, so it needs a terminal (with Docker, add -it). Without one, copy .env.example to .env, fill in its first two settings and run \`${commandLine("doctor")}\`.`,
    folderNotWritable: (folder: string): string =>
      `.env cannot be written in ${folder}. Run this in a folder of your own.`,
    notSaved: (path: string, reason: string): string =>
      `${path} cannot be written, and is unchanged: ${reason}`,
    settings: "Settings",
    fix: (fix: string): string => `Fix: ${fix}`,
    summary: (failures: number, warnings: number): string =>
      `${failures} failure(s), ${warnings} warning(s).`,
    liveCost: (cost: string): string => `The live calls cost ${cost}.\n`,
    notChecked: "Not checked.",
    correctFirst: (names: string): string => `Correct ${names} first.`,
    noAnswer: (seconds: number): string => `There was no answer in ${seconds} seconds.`,
    checkAndRetry: (names: string): string => `Check ${names}, then try again.`,
    settingsValid: "The settings are complete and valid.",
    model: (id: string): string => `Model ${id}`,
    storage: "Storage",
    proxy: "Proxy",
    liveCalls: (id: string): string => `Live calls to ${id}`,
    liveEmbedding: (id: string): string => `Live embedding with ${id}`,
    unpriced: "Not tried, as its cost could not be bounded.",
    givePrice: "Give it a price in MODEL_PRICES.",
    noPort: (port: string): string => `HTTP_PORT is ${port}, so there is no port to ask.\n`,
    noBot: (host: string, port: number): string => `No bot answers on ${host}, port ${port}.`,
    unhealthy: (status: string): string => `/healthz answered ${status}.`,
    healthy: "The bot is healthy.\n",
    badDays: (most: number): string => `--days must be a whole number from 1 to ${most}.`,
    restored: (file: string, counts: string): string => `Restored ${file} (${counts}).\n`,
    replaced: (path: string): string => `What it replaced is in ${path}.\n`,
    noDatabaseUrl: "DATABASE_URL is missing. Set it to postgres://user:password@host/liaobot.",
    moved: (database: string, counts: string, dataDir: string): string =>
      `Copied to ${database} and verified (${counts}).\nThe SQLite data in ${dataDir} is unchanged. Start the bot with DATABASE_URL set.\n`,
    noKnowledge: (folder: string): string =>
      `There is no folder at ${folder}. Put your documents there, set KNOWLEDGE_DIR, or run: ${commandLine("knowledge add https://…")}`,
    noMatch: "No passage matches.",
    searchFailed: (reason: string): string => `The search failed: ${reason}`,
    indexing: (files: number): string => `Indexing: ${files} files so far.`,
    embedding: (passages: number): string => `Embedding: ${passages} passages so far.`,
    byWordsAlone: (reason: string): string =>
      `Some passages are searched by words alone. ${reason}. Try \`${commandLine("doctor --live")}\`.`,
  },
  "zh-CN": {
    running: (platform: string): string =>
      `机器人已在${spaced(platformTitle(platform))}上线，在消息里 @ 它就能对话。按 Ctrl-C 停止。`,
    needsTerminal: `init 需要逐项提问，只能在终端里运行（Docker 请加 -it）。也可以把 .env.example 复制为 .env，填好前两项，再运行 \`${commandLine("doctor")}\`。`,
    folderNotWritable: (folder: string): string =>
      `无法在 ${folder} 里写入 .env，请换到你自己的文件夹再运行。`,
    notSaved: (path: string, reason: string): string => `无法写入 ${path}，文件没有改动：${reason}`,
    settings: "设置",
    fix: (fix: string): string => `解决办法：${fix}`,
    summary: (failures: number, warnings: number): string => `${failures} 项失败，${warnings} 项警告。`,
    liveCost: (cost: string): string => `实际调用共花费 ${cost}。\n`,
    notChecked: "未检查。",
    correctFirst: (names: string): string => `请先改正 ${names}。`,
    noAnswer: (seconds: number): string => `等了 ${seconds} 秒仍没有响应。`,
    checkAndRetry: (names: string): string => `请检查 ${names}，然后重试。`,
    settingsValid: "设置完整，没有错误。",
    model: (id: string): string => `模型 ${id}`,
    storage: "存储",
    proxy: "代理",
    liveCalls: (id: string): string => `实际调用 ${id}`,
    liveEmbedding: (id: string): string => `实际调用嵌入模型 ${id}`,
    unpriced: "无法估算费用上限，因此没有调用。",
    givePrice: "请在 MODEL_PRICES 里填写它的价格。",
    noPort: (port: string): string => `HTTP_PORT 是 ${port}，没有可以检查的端口。\n`,
    noBot: (host: string, port: number): string => `${host} 的 ${port} 端口上没有机器人响应。`,
    unhealthy: (status: string): string => `/healthz 返回 ${status}。`,
    healthy: "机器人运行正常。\n",
    badDays: (most: number): string => `--days 必须是 1 到 ${most} 之间的整数。`,
    restored: (file: string, counts: string): string => `已从 ${file} 恢复（${counts}）。\n`,
    replaced: (path: string): string => `被替换的数据保存在 ${path}。\n`,
    noDatabaseUrl: "缺少 DATABASE_URL，格式为 postgres://user:password@host/liaobot。",
    moved: (database: string, counts: string, dataDir: string): string =>
      `已复制到 ${database}，并核对无误（${counts}）。\n${dataDir} 里的 SQLite 数据没有改动。请在设置了 DATABASE_URL 的情况下启动机器人。\n`,
    noKnowledge: (folder: string): string =>
      `文件夹 ${folder} 不存在。请把文档放到那里、设置 KNOWLEDGE_DIR，或运行：${commandLine("knowledge add https://…")}`,
    noMatch: "没有匹配的段落。",
    searchFailed: (reason: string): string => `搜索失败：${reason}`,
    indexing: (files: number): string => `正在建立索引：已处理 ${files} 个文件。`,
    embedding: (passages: number): string => `正在生成向量：已处理 ${passages} 个段落。`,
    byWordsAlone: (reason: string): string =>
      `部分段落只能按关键词搜索（${reason}）。请试试 \`${commandLine("doctor --live")}\`。`,
  },
  "zh-TW": {
    running: (platform: string): string =>
      `機器人已在${spaced(platformTitle(platform))}上線，在訊息裡 @ 它就能對話。按 Ctrl-C 停止。`,
    needsTerminal: `init 需要逐項提問，只能在終端機裡執行（Docker 請加 -it）。也可以把 .env.example 複製為 .env，填好前兩項，再執行 \`${commandLine("doctor")}\`。`,
    folderNotWritable: (folder: string): string =>
      `無法在 ${folder} 裡寫入 .env，請換到你自己的資料夾再執行。`,
    notSaved: (path: string, reason: string): string => `無法寫入 ${path}，檔案沒有變更：${reason}`,
    settings: "設定",
    fix: (fix: string): string => `解決辦法：${fix}`,
    summary: (failures: number, warnings: number): string => `${failures} 項失敗，${warnings} 項警告。`,
    liveCost: (cost: string): string => `實際呼叫共花費 ${cost}。\n`,
    notChecked: "未檢查。",
    correctFirst: (names: string): string => `請先修正 ${names}。`,
    noAnswer: (seconds: number): string => `等了 ${seconds} 秒仍沒有回應。`,
    checkAndRetry: (names: string): string => `請檢查 ${names}，然後重試。`,
    settingsValid: "設定完整，沒有錯誤。",
    model: (id: string): string => `模型 ${id}`,
    storage: "儲存",
    proxy: "代理伺服器",
    liveCalls: (id: string): string => `實際呼叫 ${id}`,
    liveEmbedding: (id: string): string => `實際呼叫嵌入模型 ${id}`,
    unpriced: "無法估算費用上限，因此沒有呼叫。",
    givePrice: "請在 MODEL_PRICES 裡填寫它的價格。",
    noPort: (port: string): string => `HTTP_PORT 是 ${port}，沒有可以檢查的連接埠。\n`,
    noBot: (host: string, port: number): string => `${host} 的 ${port} 連接埠上沒有機器人回應。`,
    unhealthy: (status: string): string => `/healthz 回傳 ${status}。`,
    healthy: "機器人運作正常。\n",
    badDays: (most: number): string => `--days 必須是 1 到 ${most} 之間的整數。`,
    restored: (file: string, counts: string): string => `已從 ${file} 還原（${counts}）。\n`,
    replaced: (path: string): string => `被取代的資料儲存在 ${path}。\n`,
    noDatabaseUrl: "缺少 DATABASE_URL，格式為 postgres://user:password@host/liaobot。",
    moved: (database: string, counts: string, dataDir: string): string =>
      `已複製到 ${database}，並核對無誤（${counts}）。\n${dataDir} 裡的 SQLite 資料沒有變更。請在設定了 DATABASE_URL 的情況下啟動機器人。\n`,
    noKnowledge: (folder: string): string =>
      `資料夾 ${folder} 不存在。請把文件放到那裡、設定 KNOWLEDGE_DIR，或執行：${commandLine("knowledge add https://…")}`,
    noMatch: "沒有相符的段落。",
    searchFailed: (reason: string): string => `搜尋失敗：${reason}`,
    indexing: (files: number): string => `正在建立索引：已處理 ${files} 個檔案。`,
    embedding: (passages: number): string => `正在產生向量：已處理 ${passages} 個段落。`,
    byWordsAlone: (reason: string): string =>
      `部分段落只能按關鍵字搜尋（${reason}）。請試試 \`${commandLine("doctor --live")}\`。`,
  },
});
