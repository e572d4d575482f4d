import { catalogue } from "../base/locale/catalogue.js";

/** What the model did not get of a message, and why. */
export const OMISSIONS = catalogue({
  en: {
    textCut: (kept: string): string =>
      `⚠️ The message is too long: I read the first ${kept} characters and left out the rest.`,
    fileCut: (name: string, kept: string): string =>
      `⚠️ ${name} is too long: I read the first ${kept} characters and left out the rest.`,
    pages: (name: string, pages: string): string =>
      `⚠️ Some pages of ${name} are pictures or garbled, and I could not read them: ${pages}.`,
    file: (name: string, why: string): string => `⚠️ I left out ${name}: ${why}.`,
    why: {
      too_many: "the message has too many files",
      too_large: "it is too large",
      download_failed: "it could not be downloaded",
      unsupported: "I read only images, text, PDF, Word, Excel and PowerPoint files",
      old_format: "it is in an old format; save it as .docx, .pptx or PDF",
      unclosed_quote: "a quotation mark in the table is never closed",
      garbled: "its text comes out garbled; a screenshot may work",
      unreadable: "it seems to be damaged",
      no_text: "it holds no text that I can read; if it is a scan, send its pages as images",
      encrypted: "it is protected by a password",
      no_room: "there was no room for it beside the rest",
      rejected: "the model would not take it",
      unseen: "this model cannot see images",
    },
  },
  "zh-CN": {
    textCut: (kept: string): string => `⚠️ 消息太长，我只读了前 ${kept} 个字符，其余部分已省略。`,
    fileCut: (name: string, kept: string): string =>
      `⚠️ ${name} 太长，我只读了前 ${kept} 个字符，其余部分已省略。`,
    pages: (name: string, pages: string): string => `⚠️ ${name} 的第 ${pages} 页是图片或乱码，未能读取。`,
    file: (name: string, why: string): string => `⚠️ 未读取 ${name}：${why}。`,
    why: {
      too_many: "这条消息的附件太多",
      too_large: "文件太大",
      download_failed: "下载失败",
      unsupported: "我只能读取图片、文本、PDF、Word、Excel 和 PowerPoint 文件",
      old_format: "文件格式较旧，请另存为 .docx、.pptx 或 PDF",
      unclosed_quote: "表格里有未闭合的引号",
      garbled: "读出来的文字是乱码，可以改发截图",
      unreadable: "文件似乎已损坏",
      no_text: "里面没有可读取的文字；如果是扫描件，请改发图片",
      encrypted: "文件有密码保护",
      no_room: "内容太多，放不下了",
      rejected: "模型不接受这个文件",
      unseen: "当前模型无法识别图片",
    },
  },
  "zh-TW": {
    textCut: (kept: string): string => `⚠️ 訊息太長，我只讀了前 ${kept} 個字元，其餘部分已省略。`,
    fileCut: (name: string, kept: string): string =>
      `⚠️ ${name} 太長，我只讀了前 ${kept} 個字元，其餘部分已省略。`,
    pages: (name: string, pages: string): string => `⚠️ ${name} 的第 ${pages} 頁是圖片或亂碼，無法讀取。`,
    file: (name: string, why: string): string => `⚠️ 未讀取 ${name}：${why}。`,
    why: {
      too_many: "這則訊息的附件太多",
      too_large: "檔案太大",
      download_failed: "下載失敗",
      unsupported: "我只能讀取圖片、文字、PDF、Word、Excel 和 PowerPoint 檔案",
      old_format: "檔案格式較舊，請另存為 .docx、.pptx 或 PDF",
      unclosed_quote: "表格裡有未成對的引號",
      garbled: "讀出來的文字是亂碼，可以改傳截圖",
      unreadable: "檔案似乎已損毀",
      no_text: "裡面沒有可讀取的文字；如果是掃描檔，請改傳圖片",
      encrypted: "檔案有密碼保護",
      no_room: "內容太多，放不下了",
      rejected: "模型不接受這個檔案",
      unseen: "目前的模型無法辨識圖片",
    },
  },
});
