import { operatorCatalogue } from "../locale/operator.js";

export const netTexts = operatorCatalogue({
  en: {
    proxyAddress:
      "an HTTP proxy, not SOCKS, such as http://127.0.0.1:7890, with any #, / or ? in its password percent-encoded",
    badProxy: (expected: string): string => `HTTPS_PROXY must be ${expected}.`,
    noConnection: "no connection",
    proxyAnswered: (status: string): string => `the proxy answered ${status}`,
    timedOut: "timed out",
    noProxy: "No proxy is set.",
    unusable: "HTTPS_PROXY cannot be used.",
    exempt: (proxy: string, host: string): string =>
      `The proxy ${proxy} was not tried: NO_PROXY names ${host}.`,
    reaches: (proxy: string, host: string): string => `The proxy ${proxy} reaches ${host}.`,
    doesNotReach: (proxy: string, host: string, fault: string): string =>
      `The proxy ${proxy} does not reach ${host} (${fault}).`,
    fixPassword: "Put the right user name and password in HTTPS_PROXY: http://user:password@host:port.",
    fixProxy:
      "Check that the proxy is running and that HTTPS_PROXY names its HTTP port. In a container, 127.0.0.1 is the container itself.",
  },
  "zh-CN": {
    proxyAddress: "HTTP 代理（不支持 SOCKS），例如 http://127.0.0.1:7890；密码里的 #、/、? 要用百分号编码",
    badProxy: (expected: string): string => `HTTPS_PROXY 的值应为：${expected}。`,
    noConnection: "连接失败",
    proxyAnswered: (status: string): string => `代理返回 ${status}`,
    timedOut: "超时",
    noProxy: "未设置代理。",
    unusable: "HTTPS_PROXY 无法使用。",
    exempt: (proxy: string, host: string): string => `NO_PROXY 包含 ${host}，因此没有测试代理 ${proxy}。`,
    reaches: (proxy: string, host: string): string => `代理 ${proxy} 可以连上 ${host}。`,
    doesNotReach: (proxy: string, host: string, fault: string): string =>
      `代理 ${proxy} 连不上 ${host}（${fault}）。`,
    fixPassword: "请在 HTTPS_PROXY 里填写正确的用户名和密码：http://user:password@host:port。",
    fixProxy: "请确认代理正在运行，且 HTTPS_PROXY 填的是它的 HTTP 端口。在容器里，127.0.0.1 指的是容器自己。",
  },
  "zh-TW": {
    proxyAddress:
      "HTTP 代理伺服器（不支援 SOCKS），例如 http://127.0.0.1:7890；密碼裡的 #、/、? 要用百分號編碼",
    badProxy: (expected: string): string => `HTTPS_PROXY 的值應為：${expected}。`,
    noConnection: "連線失敗",
    proxyAnswered: (status: string): string => `代理伺服器回傳 ${status}`,
    timedOut: "逾時",
    noProxy: "未設定代理伺服器。",
    unusable: "HTTPS_PROXY 無法使用。",
    exempt: (proxy: string, host: string): string =>
      `NO_PROXY 包含 ${host}，因此沒有測試代理伺服器 ${proxy}。`,
    reaches: (proxy: string, host: string): string => `代理伺服器 ${proxy} 可以連上 ${host}。`,
    doesNotReach: (proxy: string, host: string, fault: string): string =>
      `代理伺服器 ${proxy} 連不上 ${host}（${fault}）。`,
    fixPassword: "請在 HTTPS_PROXY 裡填寫正確的使用者名稱和密碼：http://user:password@host:port。",
    fixProxy:
      "請確認代理伺服器正在執行，且 HTTPS_PROXY 填的是它的 HTTP 連接埠。在容器裡，127.0.0.1 指的是容器自己。",
  },
});
