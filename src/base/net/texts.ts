import { operatorCatalogue } from "../locale/operator.js";

export const netTexts = operatorCatalogue({
  en: {
    noConnection: "no connection",
    proxyAnswered: (status: string): string => `the proxy answered ${status}`,
    timedOut: "timed out",
    noProxy: "No proxy is set.",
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
    noConnection: "连接失败",
    proxyAnswered: (status: string): string => `代理返回 ${status}`,
    timedOut: "超时",
    noProxy: "未设置代理。",
    exempt: (proxy: string, host: string): string => `NO_PROXY 包含 ${host}，因此没有测试代理 ${proxy}。`,
    reaches: (proxy: string, host: string): string => `代理 ${proxy} 可以连上 ${host}。`,
    doesNotReach: (proxy: string, host: string, fault: string): string =>
      `代理 ${proxy} 连不上 ${host}（${fault}）。`,
    fixPassword: "请在 HTTPS_PROXY 里填写正确的用户名和密码：http://user:password@host:port。",
    fixProxy: "请确认代理正在运行，且 HTTPS_PROXY 填的是它的 HTTP 端口。在容器里，127.0.0.1 指的是容器自己。",
  },
  "zh-TW": {
    noConnection: "連線失敗",
    proxyAnswered: (status: string): string => `代理伺服器回傳 ${status}`,
    timedOut: "逾時",
    noProxy: "未設定代理伺服器。",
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
