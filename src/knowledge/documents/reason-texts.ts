// Why a file is skipped. The indexer's thread and the log use the English.
import { catalogue, type Locale } from "../../base/locale/catalogue.js";

export const MAX_DEPTH = 32;
export const MAX_ENTRIES = 200_000;

const TEXTS = catalogue({
  en: {
    unsupported:
      "it is not Markdown, text, JSON, YAML, HTML, PDF, Word, Excel or PowerPoint; convert it or check its extension",
    old_format: "it is in an old format; save it as .docx, .xlsx, .pptx or PDF",
    unclosed_quote: "a value starts with a quotation mark that is never closed; close or remove it",
    unknown_encoding: "its text encoding cannot be told for certain; save it as UTF-8",
    needs_scripts: "the page has next to no text, and probably needs scripts; print it to PDF in a browser",
    noindex: "the page asks search engines to leave it out (noindex)",
    redirect: "the page only leads on to another",
    garbled: "its text comes out garbled; save it again as UTF-8 or, if it is a PDF, run OCR on it",
    too_large: "it is over 50 MiB, or takes too much time or memory to unpack and read; split it",
    unreadable: "it is damaged; save it again",
    empty: "it is empty",
    no_text: "it is empty, or a scan that needs OCR first",
    encrypted: "it has a password; save a copy without one",
    needs_ocr: "that part is a picture or garbled, and needs OCR; the rest is indexed",
    outside:
      "it links to a place that is outside the folder, hidden or excluded; copy it in if members may read it",
    too_deep: `it is more than ${MAX_DEPTH} folders deep`,
    too_many: `only the first ${MAX_ENTRIES} files are looked at`,
  },
  "zh-CN": {
    unsupported:
      "它不是 Markdown、文本、JSON、YAML、HTML、PDF、Word、Excel 或 PowerPoint 文件，请转换格式或检查扩展名",
    old_format: "格式太旧，请另存为 .docx、.xlsx、.pptx 或 PDF",
    unclosed_quote: "有一个值的引号没有闭合，请补上或删掉",
    unknown_encoding: "无法确定它的文字编码，请另存为 UTF-8",
    needs_scripts: "网页里几乎没有文字，内容可能要运行脚本才会显示，请在浏览器里打印成 PDF",
    noindex: "网页声明了不让搜索引擎收录（noindex）",
    redirect: "这个网页只是跳转到另一个网页",
    garbled: "读出来是乱码，请另存为 UTF-8；如果是 PDF，请先做 OCR",
    too_large: "超过了 50 MiB，或读取时耗费的时间、内存过多，请拆分",
    unreadable: "文件已损坏，请重新保存",
    empty: "文件是空的",
    no_text: "内容为空，或是需要先做 OCR 的扫描件",
    encrypted: "文件有密码，请另存一份不带密码的",
    needs_ocr: "这部分是图片或乱码，需要先做 OCR；其余部分已建立索引",
    outside: "它链接到了文件夹之外，或是隐藏、已排除的文件；如果可以给成员看，请把原文件复制进来",
    too_deep: `文件夹嵌套超过了 ${MAX_DEPTH} 层`,
    too_many: `只会查看前 ${MAX_ENTRIES} 个文件`,
  },
  "zh-TW": {
    unsupported:
      "它不是 Markdown、文字、JSON、YAML、HTML、PDF、Word、Excel 或 PowerPoint 檔案，請轉換格式或檢查副檔名",
    old_format: "格式太舊，請另存為 .docx、.xlsx、.pptx 或 PDF",
    unclosed_quote: "有一個值的引號沒有閉合，請補上或刪掉",
    unknown_encoding: "無法判斷它的文字編碼，請另存為 UTF-8",
    needs_scripts: "網頁裡幾乎沒有文字，內容可能要執行指令碼才會顯示，請在瀏覽器裡列印成 PDF",
    noindex: "網頁聲明了不讓搜尋引擎收錄（noindex）",
    redirect: "這個網頁只是轉址到另一個網頁",
    garbled: "讀出來是亂碼，請另存為 UTF-8；如果是 PDF，請先做 OCR",
    too_large: "超過了 50 MiB，或讀取時耗費的時間、記憶體過多，請拆分",
    unreadable: "檔案已損毀，請重新儲存",
    empty: "檔案是空的",
    no_text: "內容是空的，或是需要先做 OCR 的掃描檔",
    encrypted: "檔案有密碼，請另存一份不含密碼的",
    needs_ocr: "這部分是圖片或亂碼，需要先做 OCR；其餘部分已建立索引",
    outside: "它連結到資料夾之外，或是隱藏、已排除的檔案；如果可以給成員看，請把原始檔案複製進來",
    too_deep: `資料夾超過了 ${MAX_DEPTH} 層`,
    too_many: `只會查看前 ${MAX_ENTRIES} 個檔案`,
  },
});

export const REASONS = TEXTS.en;

/** Any other reason, such as the operating system's, is returned as it is. */
export function translateReason(reason: string, locale: Locale): string {
  const key = (Object.keys(REASONS) as (keyof typeof REASONS)[]).find((name) => REASONS[name] === reason);
  return key ? TEXTS[locale][key] : reason;
}
