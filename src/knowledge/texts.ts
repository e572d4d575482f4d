import { commandLine } from "../base/command-line.js";
import { operatorCatalogue } from "../base/locale/operator.js";

export const knowledgeTexts = operatorCatalogue({
  en: {
    title: "Knowledge",
    notOpened: (folder: string, code: string): string =>
      `KNOWLEDGE_DIR (${folder}) cannot be opened (${code}). Check the path and its permissions.`,
    isAFile: (folder: string): string =>
      `KNOWLEDGE_DIR (${folder}) is a file. Name the folder that holds your documents.`,
    off: (folder: string): string =>
      `There is no folder at ${folder} and no other source, so knowledge search is off. To add a docs site, run: ${commandLine("knowledge add https://…")}`,
    source: (name: string, documents: number): string => `Source ${name}: ${documents} document(s).`,
    sourceFailed: (name: string, why: string): string => `The last sync of ${name} failed: ${why}.`,
    syncAgain: `Mend the cause, then run: ${commandLine("knowledge sync")}`,
    notIndexed: (reason: string): string => `Knowledge cannot be indexed: ${reason}`,
    chooseFolder: "Set KNOWLEDGE_DIR to a folder that the bot can read.",
    checkDataDir: (folder: string): string => `Check that DATA_DIR (${folder}) is writable and has room.`,
    size: (folder: string, files: number, passages: number): string =>
      `Knowledge in ${folder}: ${files} file(s), ${passages} passage(s)`,
    whole: (size: string): string => `${size}.`,
    soFar: (size: string): string => `${size} so far.`,
    indexesTheRest: `The bot indexes the rest as it runs. To check every file now, run: ${commandLine("search test")}`,
    addFiles: "Add Markdown, text, HTML, PDF or Office files.",
    skipped: (file: string, reason: string): string => `The knowledge file ${file} is skipped: ${reason}.`,
    mendFile: "Mend the file, or move it out of the folder.",
    moreSkipped: (files: number): string => `${files} more knowledge file(s) are skipped.`,
    listSkipped: `To list them all, run: ${commandLine("search test")}`,
    byMeaning: `Search by meaning is on. \`${commandLine("doctor --live")}\` tries its model.`,
  },
  "zh-CN": {
    title: "知识库",
    notOpened: (folder: string, code: string): string =>
      `无法打开 KNOWLEDGE_DIR（${folder}）：${code}。请检查路径和权限。`,
    isAFile: (folder: string): string => `KNOWLEDGE_DIR（${folder}）是一个文件，请改为存放文档的文件夹。`,
    off: (folder: string): string =>
      `文件夹 ${folder} 不存在，也没有其他来源，知识库搜索未启用。要添加文档网站，请运行：${commandLine("knowledge add https://…")}`,
    source: (name: string, documents: number): string => `来源 ${name}：${documents} 篇文档。`,
    sourceFailed: (name: string, why: string): string => `${name} 上次同步失败：${why}。`,
    syncAgain: `请排除原因后运行：${commandLine("knowledge sync")}`,
    notIndexed: (reason: string): string => `无法为知识库建立索引：${reason}`,
    chooseFolder: "请把 KNOWLEDGE_DIR 设为机器人可以读取的文件夹。",
    checkDataDir: (folder: string): string => `请确认 DATA_DIR（${folder}）可以写入，且还有空间。`,
    size: (folder: string, files: number, passages: number): string =>
      `知识库 ${folder}：${files} 个文件，${passages} 个段落`,
    whole: (size: string): string => `${size}。`,
    soFar: (size: string): string => `${size}，索引尚未完成。`,
    indexesTheRest: `机器人运行时会继续建立索引。想现在就检查全部文件，请运行：${commandLine("search test")}`,
    addFiles: "请放入 Markdown、文本、HTML、PDF 或 Office 文档。",
    skipped: (file: string, reason: string): string => `已跳过知识库文件 ${file}：${reason}。`,
    mendFile: "请修复这个文件，或把它移出文件夹。",
    moreSkipped: (files: number): string => `另有 ${files} 个知识库文件被跳过。`,
    listSkipped: `要查看完整列表，请运行：${commandLine("search test")}`,
    byMeaning: `语义搜索已启用，可以用 \`${commandLine("doctor --live")}\` 测试它的模型。`,
  },
  "zh-TW": {
    title: "知識庫",
    notOpened: (folder: string, code: string): string =>
      `無法開啟 KNOWLEDGE_DIR（${folder}）：${code}。請檢查路徑和權限。`,
    isAFile: (folder: string): string => `KNOWLEDGE_DIR（${folder}）是一個檔案，請改為存放文件的資料夾。`,
    off: (folder: string): string =>
      `資料夾 ${folder} 不存在，也沒有其他來源，知識庫搜尋未啟用。要新增文件網站，請執行：${commandLine("knowledge add https://…")}`,
    source: (name: string, documents: number): string => `來源 ${name}：${documents} 篇文件。`,
    sourceFailed: (name: string, why: string): string => `${name} 上次同步失敗：${why}。`,
    syncAgain: `請排除原因後執行：${commandLine("knowledge sync")}`,
    notIndexed: (reason: string): string => `無法為知識庫建立索引：${reason}`,
    chooseFolder: "請把 KNOWLEDGE_DIR 設為機器人可以讀取的資料夾。",
    checkDataDir: (folder: string): string => `請確認 DATA_DIR（${folder}）可以寫入，且還有空間。`,
    size: (folder: string, files: number, passages: number): string =>
      `知識庫 ${folder}：${files} 個檔案，${passages} 個段落`,
    whole: (size: string): string => `${size}。`,
    soFar: (size: string): string => `${size}，索引尚未完成。`,
    indexesTheRest: `機器人執行時會繼續建立索引。想現在就檢查全部檔案，請執行：${commandLine("search test")}`,
    addFiles: "請放入 Markdown、文字、HTML、PDF 或 Office 文件。",
    skipped: (file: string, reason: string): string => `已略過知識庫檔案 ${file}：${reason}。`,
    mendFile: "請修復這個檔案，或把它移出資料夾。",
    moreSkipped: (files: number): string => `另有 ${files} 個知識庫檔案被略過。`,
    listSkipped: `要檢視完整清單，請執行：${commandLine("search test")}`,
    byMeaning: `語意搜尋已啟用，可以用 \`${commandLine("doctor --live")}\` 測試它的模型。`,
  },
});
