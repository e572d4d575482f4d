import { operatorCatalogue } from "../../base/locale/operator.js";

export const ownToolTexts = operatorCatalogue({
  en: {
    title: "Own tools",
    loaded: (names: string): string => `Loaded: ${names}.`,
    notAFunction: "must be a function",
    badName: 'must be 1 to 64 letters, digits, "_" or "-"',
    reservedName: (prefix: string): string => `must not start with "${prefix}"`,
    nameTaken: (path: string, name: string, owner: string): string =>
      `${path}: the name "${name}" is taken by ${owner}. Rename the tool.`,
    correct: "Correct these in TOOL_MODULES:",
    noFile: (folder: string): string => `there is no such file. Paths are relative to ${folder}.`,
    mustBeModule: " It must be an ES module; `node --check` shows the line.",
    notLoaded: (reason: string, hint: string): string => `it failed to load: ${reason}.${hint}`,
    badExport: "its default export must be defineTool({ ... }), or a list of those.",
  },
  "zh-CN": {
    title: "自定义工具",
    loaded: (names: string): string => `已加载：${names}。`,
    notAFunction: "应为函数",
    badName: '应为 1 到 64 个英文字母、数字、"_" 或 "-"',
    reservedName: (prefix: string): string => `不能以 "${prefix}" 开头`,
    nameTaken: (path: string, name: string, owner: string): string =>
      `${path}: 名称“${name}”已被 ${owner} 使用，请给工具改名。`,
    correct: "请改正 TOOL_MODULES 里的以下问题：",
    noFile: (folder: string): string => `文件不存在。相对路径从 ${folder} 算起。`,
    mustBeModule: "它必须是 ES 模块，可以用 `node --check` 找出是哪一行。",
    notLoaded: (reason: string, hint: string): string => `加载失败：${reason}。${hint}`,
    badExport: "它的 default 导出必须是 defineTool({ ... })，或由其组成的数组。",
  },
  "zh-TW": {
    title: "自訂工具",
    loaded: (names: string): string => `已載入：${names}。`,
    notAFunction: "應為函式",
    badName: '應為 1 到 64 個英文字母、數字、"_" 或 "-"',
    reservedName: (prefix: string): string => `不能以 "${prefix}" 開頭`,
    nameTaken: (path: string, name: string, owner: string): string =>
      `${path}: 名稱「${name}」已被 ${owner} 使用，請給工具改名。`,
    correct: "請修正 TOOL_MODULES 裡的以下問題：",
    noFile: (folder: string): string => `檔案不存在。相對路徑從 ${folder} 算起。`,
    mustBeModule: "它必須是 ES 模組，可以用 `node --check` 找出是哪一行。",
    notLoaded: (reason: string, hint: string): string => `載入失敗：${reason}。${hint}`,
    badExport: "它的 default 匯出必須是 defineTool({ ... })，或由其組成的陣列。",
  },
});
