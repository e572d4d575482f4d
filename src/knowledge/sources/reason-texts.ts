// Why a site's page or a repository's file is skipped, or failed. The English is what is stored.
import { catalogue, type Locale } from "../../base/locale/catalogue.js";

const TEXTS = catalogue({
  en: {
    no_answer: "its server did not answer",
    status: "its server answered with an error",
    robots: "robots.txt forbids reading it",
    redirected: "it redirects to a place outside the source, or in a circle",
    too_far: "it is too many links away from the source's address; list it in a sitemap",
    too_many_queries: "it is linked with too many different queries; list the wanted ones in a sitemap",
    bad_sitemap: "this sitemap is damaged or too large, so new pages may be missing",
    too_long: "its text is over 5 MiB; split it",
    lfs: "it is stored in Git LFS; commit the file itself, or add it from a folder",
  },
  "zh-CN": {
    no_answer: "服务器没有响应",
    status: "服务器返回了错误",
    robots: "robots.txt 禁止读取它",
    redirected: "它跳转到了来源之外，或在循环跳转",
    too_far: "从来源地址到它要经过的链接太多，请把它列入站点地图",
    too_many_queries: "指向它的链接带有太多种查询参数，请把需要的列入站点地图",
    bad_sitemap: "这份站点地图已损坏或过大，新页面可能有遗漏",
    too_long: "文字超过了 5 MiB，请拆分",
    lfs: "它存放在 Git LFS 里，请直接提交文件本身，或从文件夹添加",
  },
  "zh-TW": {
    no_answer: "伺服器沒有回應",
    status: "伺服器回傳了錯誤",
    robots: "robots.txt 禁止讀取它",
    redirected: "它轉向到了來源之外，或在循環轉向",
    too_far: "從來源網址到它要經過的連結太多，請把它列入網站地圖",
    too_many_queries: "指向它的連結帶有太多種查詢參數，請把需要的列入網站地圖",
    bad_sitemap: "這份網站地圖已損毀或過大，新頁面可能有遺漏",
    too_long: "文字超過了 5 MiB，請拆分",
    lfs: "它存放在 Git LFS 裡，請直接提交檔案本身，或從資料夾新增",
  },
});

export const FETCH_REASONS = TEXTS.en;

/** Keeps a status or code that follows the reason. Any other reason is returned as it is. */
export function translateFetchReason(reason: string, locale: Locale): string {
  const keys = Object.keys(FETCH_REASONS) as (keyof typeof FETCH_REASONS)[];
  const key = keys.find((name) => reason.startsWith(FETCH_REASONS[name]));
  return key ? reason.replace(FETCH_REASONS[key], TEXTS[locale][key]) : reason;
}
