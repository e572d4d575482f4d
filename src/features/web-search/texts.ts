import { commandLine } from "../../base/command-line.js";
import { catalogue } from "../../base/locale/catalogue.js";
import { operatorCatalogue } from "../../base/locale/operator.js";
import type { Fault, Names } from "./services.js";

interface FaultTexts {
  failed(names: Names, detail: string): string;
  fixes: Record<Fault, (names: Names) => string>;
  alert(failed: string, fix: string): string;
  over: string;
}

/** For alerts and for `doctor`. */
export const SEARCH_FAULTS = catalogue<FaultTexts>({
  en: {
    failed: ({ title }, detail) => `Web search through ${title} fails (${detail}).`,
    fixes: {
      bad_key: ({ key }) => `The key was refused. Check ${key}, and that its plan includes search.`,
      no_credit: ({ title }) => `The balance or the quota is used up. Add to it in ${title}'s console.`,
      wrong_address: ({ address }) =>
        `Check that ${address} is the service's own address. A redirect is not followed.`,
      json_off: () => "Add json under search.formats in SearXNG's settings.yml, and restart SearXNG.",
      limiter_on: () =>
        "SearXNG's limiter lets a program search four times an hour. Set server.limiter to false, or add the bot's address to pass_ip in limiter.toml.",
      no_engines: () =>
        "In SearXNG's settings.yml, turn on engines that it can reach. In mainland China, try bing, baidu or sogou.",
      unavailable: ({ address }) => `If this lasts, check the service's status, ${address} and HTTPS_PROXY.`,
      busy: ({ title }) => `The plan's rate limit is reached. Wait, or raise it in ${title}'s console.`,
      rejected: ({ key, address }) => `The service refused the request. Check ${key} and ${address}.`,
    },
    alert: (failed, fix) => `${failed} ${fix}`,
    over: "Web search works again.",
  },
  "zh-CN": {
    failed: ({ title }, detail) => `通过 ${title} 联网搜索失败（${detail}）。`,
    fixes: {
      bad_key: ({ key }) => `密钥被拒绝。请检查 ${key}，并确认所用套餐包含搜索。`,
      no_credit: ({ title }) => `余额或配额已用完。请到 ${title} 的控制台充值。`,
      wrong_address: ({ address }) => `请确认 ${address} 是该服务本身的地址。机器人不会跟随重定向。`,
      json_off: () => "请在 SearXNG 的 settings.yml 里把 json 加入 search.formats，然后重启 SearXNG。",
      limiter_on: () =>
        "SearXNG 的限流器只允许程序每小时搜索四次。请把 server.limiter 设为 false，或把机器人的地址加入 limiter.toml 的 pass_ip。",
      no_engines: () =>
        "请在 SearXNG 的 settings.yml 里启用它连得上的搜索引擎。在中国大陆可以试试 bing、baidu 或 sogou。",
      unavailable: ({ address }) => `如果一直如此，请检查该服务的状态、${address} 和 HTTPS_PROXY。`,
      busy: ({ title }) => `已达到套餐的频率上限。请稍等，或到 ${title} 的控制台提高上限。`,
      rejected: ({ key, address }) => `该服务拒绝了请求。请检查 ${key} 和 ${address}。`,
    },
    alert: (failed, fix) => failed + fix,
    over: "联网搜索已恢复。",
  },
  "zh-TW": {
    failed: ({ title }, detail) => `透過 ${title} 搜尋網路失敗（${detail}）。`,
    fixes: {
      bad_key: ({ key }) => `金鑰遭到拒絕。請檢查 ${key}，並確認所用方案包含搜尋。`,
      no_credit: ({ title }) => `餘額或配額已用完。請到 ${title} 的主控台儲值。`,
      wrong_address: ({ address }) => `請確認 ${address} 是該服務本身的網址。機器人不會跟隨重新導向。`,
      json_off: () => "請在 SearXNG 的 settings.yml 裡把 json 加入 search.formats，然後重新啟動 SearXNG。",
      limiter_on: () =>
        "SearXNG 的限流器只允許程式每小時搜尋四次。請把 server.limiter 設為 false，或把機器人的位址加入 limiter.toml 的 pass_ip。",
      no_engines: () =>
        "請在 SearXNG 的 settings.yml 裡啟用它連得上的搜尋引擎。在中國大陸可以試試 bing、baidu 或 sogou。",
      unavailable: ({ address }) => `如果持續如此，請檢查該服務的狀態、${address} 和 HTTPS_PROXY。`,
      busy: ({ title }) => `已達到方案的頻率上限。請稍候，或到 ${title} 的主控台提高上限。`,
      rejected: ({ key, address }) => `該服務拒絕了請求。請檢查 ${key} 和 ${address}。`,
    },
    alert: (failed, fix) => failed + fix,
    over: "網路搜尋已恢復。",
  },
});

export const checkTexts = operatorCatalogue({
  en: {
    title: "Web search",
    liveTitle: "Web search, live",
    notTried: (title: string, host: string, price: string): string =>
      `Queries go to ${title} at ${host}, for ${price} each. \`${commandLine("doctor --live")}\` tries one.`,
    found: (title: string, count: number, query: string): string =>
      `${title} gave ${count} result(s) for "${query}".`,
    engineFailed: (engine: string): string => `An engine did not answer (${engine}).`,
  },
  "zh-CN": {
    title: "联网搜索",
    liveTitle: "联网搜索实测",
    notTried: (title: string, host: string, price: string): string =>
      `搜索词会发给 ${title}（${host}），每次 ${price}。\`${commandLine("doctor --live")}\` 会实际搜索一次。`,
    found: (title: string, count: number, query: string): string =>
      `用 ${title} 搜索“${query}”，得到 ${count} 条结果。`,
    engineFailed: (engine: string): string => `有搜索引擎没有响应（${engine}）。`,
  },
  "zh-TW": {
    title: "網路搜尋",
    liveTitle: "網路搜尋實測",
    notTried: (title: string, host: string, price: string): string =>
      `搜尋字詞會傳給 ${title}（${host}），每次 ${price}。\`${commandLine("doctor --live")}\` 會實際搜尋一次。`,
    found: (title: string, count: number, query: string): string =>
      `用 ${title} 搜尋「${query}」，得到 ${count} 筆結果。`,
    engineFailed: (engine: string): string => `有搜尋引擎沒有回應（${engine}）。`,
  },
});
