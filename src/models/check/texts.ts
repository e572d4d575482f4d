import { commandLine } from "../../base/command-line.js";
import { operatorCatalogue } from "../../base/locale/operator.js";
import type { Alternatives } from "../model.js";

/** What the free checks of a model find. */
export const checkTexts = operatorCatalogue({
  en: {
    deprecated: (name: string): string => `${name} is deprecated.`,
    deprecatedUntil: (name: string, day: string): string =>
      `${name} is deprecated and stops working on ${day}.`,
    noSuchEffort: (name: string, effort: string): string => `${name} does not take the effort "${effort}".`,
    lowerEffort: "Lower MODEL_EFFORT, or remove it.",
    keyWorks: (name: string): string => `The key works and ${name} is available.`,
    serverWorks: (name: string): string => `The server answers and ${name} is available.`,
    noModelsApi: (name: string): string =>
      `The server has no Models API, so ${name} and the key are unchecked.`,
    tryLive: (address: string): string =>
      `Make sure of ${address}, then run \`${commandLine("doctor --live")}\`.`,
    listed: (name: string): string => `The server answers and has ${name}.`,
    noSuchModel: (name: string): string => `The provider has no model named ${name}.`,
    unlisted: (name: string): string => `The server does not list ${name}.`,
    retired: (name: string): string => `${name} is retired.`,
    useOneOf: (setting: string, names: string): string => `Change ${setting}. Use one of: ${names}.`,
    checkName: (setting: string): string => `Set ${setting} to a model that the provider offers.`,
    noList: (name: string): string => `The server lists no models, so ${name} and the key are unchecked.`,
    tryLiveWithV1: (address: string): string =>
      `Make sure of ${address}, which usually ends in /v1, then run \`${commandLine("doctor --live")}\`.`,
    pullModel: (name: string, advice: string): string =>
      `Run \`ollama pull ${name}\`, or use another model. ${advice}`,
    ollamaCuts: "Ollama cuts a longer prompt without a word, so the bot will seem to forget.",
    llamaCppRefuses: "llama.cpp refuses a longer prompt.",
    context: (tokens: string): string => `Context: ${tokens} tokens.`,
    smallContext: (tokens: string, onOverflow: string): string =>
      `Context: ${tokens} tokens, fewer than CONTEXT_TOKENS and MAX_OUTPUT_TOKENS together. ${onOverflow}`,
    enlargeContext: (setting: string): string =>
      `Start the server with a larger ${setting}, or lower those two.`,
    withReason: (detail: string, reason: string): string => `${detail} Reason: ${reason}`,
    badKey: (id: string, http: string): string => `The provider of ${id} refused the key${http}.`,
    makeKey: (key: string, advice: string): string =>
      `Make a key in the provider's console and set ${key}. ${advice}`,
    regionsRefused: "Some providers also refuse whole regions.",
    twoSites: (name: string, china: string, international: string): string =>
      `A key works only where it was made: ${name} is ${china} in China, and ${international} elsewhere.`,
    noWorkspace: (key: string): string => `${key} works only with the id of a workspace.`,
    setWorkspace: "Copy the id from Anthropic's console and set ANTHROPIC_WORKSPACE_ID.",
    noCredit: (key: string): string =>
      `The account behind ${key} has no credit left, or is at its spending limit.`,
    addCredit: "Add credit or raise the limit in the provider's console.",
    unknownModel: (name: string, http: string): string => `The server does not know ${name}${http}.`,
    checkAccess: (setting: string, address: string): string =>
      `Check ${setting}, that your account may use that model, and ${address}.`,
    regionBlocked: (id: string): string =>
      `The provider of ${id} does not serve the region that the request came from.`,
    changeRegion: "Check HTTPS_PROXY, host the bot in a region that it serves, or choose another provider.",
    accountDisabled: (key: string): string => `The provider has disabled the account behind ${key}.`,
    appeal: "Look in its console or its e-mails for how to appeal, or choose another provider.",
    tinyContext: (id: string): string => `The context of ${id} is too small for a short prompt.`,
    largerContext: "Start the server with a larger one.",
    refused: (id: string, http: string): string => `The server of ${id} refused the request${http}.`,
    checkAgainstReason: (address: string, protocol: string): string =>
      `Check ${address}, ${protocol} and MODEL_EFFORT against the reason.`,
    answeredStatus: (id: string, status: number): string => `The server of ${id} answered HTTP ${status}.`,
    noAnswer: (id: string): string => `The server of ${id} gave no usable answer.`,
    checkConnection: (address: string): string =>
      `Check ${address}, HTTPS_PROXY and that the server is up, then try again.`,
    noTranscription: (name: string, status: number): string =>
      `The server does not offer ${name} at /audio/transcriptions (HTTP ${status}).`,
    chooseTranscriber:
      "Set TRANSCRIBE_MODEL to a model that it offers there, or to another provider's: see docs/models.md.",
  },
  "zh-CN": {
    deprecated: (name: string): string => `${name} 已被弃用。`,
    deprecatedUntil: (name: string, day: string): string => `${name} 已被弃用，将于 ${day} 停止服务。`,
    noSuchEffort: (name: string, effort: string): string => `${name} 不支持思考强度“${effort}”。`,
    lowerEffort: "请调低 MODEL_EFFORT，或删掉这一项。",
    keyWorks: (name: string): string => `密钥有效，${name} 可以使用。`,
    serverWorks: (name: string): string => `服务正常，${name} 可以使用。`,
    noModelsApi: (name: string): string => `该服务没有模型列表接口，无法验证 ${name} 和密钥。`,
    tryLive: (address: string): string => `请核对 ${address}，再运行 \`${commandLine("doctor --live")}\`。`,
    listed: (name: string): string => `服务正常，模型列表里有 ${name}。`,
    noSuchModel: (name: string): string => `服务商没有名为 ${name} 的模型。`,
    unlisted: (name: string): string => `该服务的模型列表里没有 ${name}。`,
    retired: (name: string): string => `${name} 已停止服务。`,
    useOneOf: (setting: string, names: string): string => `请把 ${setting} 改为以下之一：${names}。`,
    checkName: (setting: string): string => `请把 ${setting} 改为服务商提供的模型。`,
    noList: (name: string): string => `该服务不提供模型列表，无法验证 ${name} 和密钥。`,
    tryLiveWithV1: (address: string): string =>
      `请核对 ${address}（通常以 /v1 结尾），再运行 \`${commandLine("doctor --live")}\`。`,
    pullModel: (name: string, advice: string): string =>
      `请运行 \`ollama pull ${name}\`。如果要换模型，${advice}`,
    ollamaCuts: "Ollama 会悄悄截断过长的提示词，机器人会显得健忘。",
    llamaCppRefuses: "llama.cpp 会拒绝过长的提示词。",
    context: (tokens: string): string => `上下文：${tokens} 个 token。`,
    smallContext: (tokens: string, onOverflow: string): string =>
      `上下文：${tokens} 个 token，小于 CONTEXT_TOKENS 与 MAX_OUTPUT_TOKENS 之和。${onOverflow}`,
    enlargeContext: (setting: string): string => `请调大 ${setting} 后重启模型服务，或调低这两项设置。`,
    withReason: (detail: string, reason: string): string => `${detail}原因：${reason}`,
    badKey: (id: string, http: string): string => `${id} 的服务商拒绝了密钥${http}。`,
    makeKey: (key: string, advice: string): string => `请到服务商的控制台创建密钥，填入 ${key}。${advice}`,
    regionsRefused: "有些服务商还会拒绝来自某些地区的请求。",
    twoSites: (name: string, china: string, international: string): string =>
      `国内站和国际站的密钥不通用：国内站的 ${name} 是 ${china} ，国际站的是 ${international} 。`,
    noWorkspace: (key: string): string => `${key} 必须配合工作区 ID 使用。`,
    setWorkspace: "请从 Anthropic 的控制台复制工作区 ID，填入 ANTHROPIC_WORKSPACE_ID。",
    noCredit: (key: string): string => `${key} 所属的账户余额不足，或已达消费上限。`,
    addCredit: "请到服务商的控制台充值或调高上限。",
    unknownModel: (name: string, http: string): string => `该服务找不到模型 ${name}${http}。`,
    checkAccess: (setting: string, address: string): string =>
      `请检查 ${setting} 和 ${address}，并确认账户已开通这个模型。`,
    regionBlocked: (id: string): string => `${id} 的服务商不向当前地区提供服务。`,
    changeRegion: "请检查 HTTPS_PROXY，把机器人部署到受支持的地区，或换一家服务商。",
    accountDisabled: (key: string): string => `${key} 所属的账户已被服务商停用。`,
    appeal: "请到服务商的控制台或邮件里查看申诉方法，或换一家服务商。",
    tinyContext: (id: string): string => `${id} 的上下文太小，连很短的提示词都放不下。`,
    largerContext: "请调大上下文后重启模型服务。",
    refused: (id: string, http: string): string => `${id} 的服务拒绝了请求${http}。`,
    checkAgainstReason: (address: string, protocol: string): string =>
      `请对照原因检查 ${address}、${protocol} 和 MODEL_EFFORT。`,
    answeredStatus: (id: string, status: number): string => `${id} 的服务返回 HTTP ${status}。`,
    noAnswer: (id: string): string => `${id} 的服务没有正常响应。`,
    checkConnection: (address: string): string =>
      `请检查 ${address} 和 HTTPS_PROXY，确认服务正在运行，然后重试。`,
    noTranscription: (name: string, status: number): string =>
      `该服务的 /audio/transcriptions 接口不提供 ${name}（HTTP ${status}）。`,
    chooseTranscriber: "请把 TRANSCRIBE_MODEL 改为该接口支持的模型，或换一家服务商，详见 docs/models.md。",
  },
  "zh-TW": {
    deprecated: (name: string): string => `${name} 已被棄用。`,
    deprecatedUntil: (name: string, day: string): string => `${name} 已被棄用，將於 ${day} 停止服務。`,
    noSuchEffort: (name: string, effort: string): string => `${name} 不支援思考強度「${effort}」。`,
    lowerEffort: "請調低 MODEL_EFFORT，或刪掉這一項。",
    keyWorks: (name: string): string => `金鑰有效，${name} 可以使用。`,
    serverWorks: (name: string): string => `服務正常，${name} 可以使用。`,
    noModelsApi: (name: string): string => `該服務沒有模型清單介面，無法驗證 ${name} 和金鑰。`,
    tryLive: (address: string): string => `請核對 ${address}，再執行 \`${commandLine("doctor --live")}\`。`,
    listed: (name: string): string => `服務正常，模型清單裡有 ${name}。`,
    noSuchModel: (name: string): string => `供應商沒有名為 ${name} 的模型。`,
    unlisted: (name: string): string => `該服務的模型清單裡沒有 ${name}。`,
    retired: (name: string): string => `${name} 已停止服務。`,
    useOneOf: (setting: string, names: string): string => `請把 ${setting} 改為以下之一：${names}。`,
    checkName: (setting: string): string => `請把 ${setting} 改為供應商提供的模型。`,
    noList: (name: string): string => `該服務不提供模型清單，無法驗證 ${name} 和金鑰。`,
    tryLiveWithV1: (address: string): string =>
      `請核對 ${address}（通常以 /v1 結尾），再執行 \`${commandLine("doctor --live")}\`。`,
    pullModel: (name: string, advice: string): string =>
      `請執行 \`ollama pull ${name}\`。如果要換模型，${advice}`,
    ollamaCuts: "Ollama 會悄悄截斷過長的提示詞，機器人會顯得健忘。",
    llamaCppRefuses: "llama.cpp 會拒絕過長的提示詞。",
    context: (tokens: string): string => `上下文：${tokens} 個 token。`,
    smallContext: (tokens: string, onOverflow: string): string =>
      `上下文：${tokens} 個 token，小於 CONTEXT_TOKENS 與 MAX_OUTPUT_TOKENS 之和。${onOverflow}`,
    enlargeContext: (setting: string): string => `請調大 ${setting} 後重新啟動模型服務，或調低這兩項設定。`,
    withReason: (detail: string, reason: string): string => `${detail}原因：${reason}`,
    badKey: (id: string, http: string): string => `${id} 的供應商拒絕了金鑰${http}。`,
    makeKey: (key: string, advice: string): string => `請到供應商的主控台建立金鑰，填入 ${key}。${advice}`,
    regionsRefused: "有些供應商還會拒絕來自某些地區的請求。",
    twoSites: (name: string, china: string, international: string): string =>
      `中國站和國際站的金鑰不通用：中國站的 ${name} 是 ${china} ，國際站的是 ${international} 。`,
    noWorkspace: (key: string): string => `${key} 必須配合工作區 ID 使用。`,
    setWorkspace: "請從 Anthropic 的主控台複製工作區 ID，填入 ANTHROPIC_WORKSPACE_ID。",
    noCredit: (key: string): string => `${key} 所屬的帳戶餘額不足，或已達消費上限。`,
    addCredit: "請到供應商的主控台儲值或調高上限。",
    unknownModel: (name: string, http: string): string => `該服務找不到模型 ${name}${http}。`,
    checkAccess: (setting: string, address: string): string =>
      `請檢查 ${setting} 和 ${address}，並確認帳戶已開通這個模型。`,
    regionBlocked: (id: string): string => `${id} 的供應商不向目前的地區提供服務。`,
    changeRegion: "請檢查 HTTPS_PROXY，把機器人部署到受支援的地區，或換一家供應商。",
    accountDisabled: (key: string): string => `${key} 所屬的帳戶已被供應商停用。`,
    appeal: "請到供應商的主控台或電子郵件裡查看申訴方法，或換一家供應商。",
    tinyContext: (id: string): string => `${id} 的上下文太小，連很短的提示詞都放不下。`,
    largerContext: "請調大上下文後重新啟動模型服務。",
    refused: (id: string, http: string): string => `${id} 的服務拒絕了請求${http}。`,
    checkAgainstReason: (address: string, protocol: string): string =>
      `請對照原因檢查 ${address}、${protocol} 和 MODEL_EFFORT。`,
    answeredStatus: (id: string, status: number): string => `${id} 的服務回傳 HTTP ${status}。`,
    noAnswer: (id: string): string => `${id} 的服務沒有正常回應。`,
    checkConnection: (address: string): string =>
      `請檢查 ${address} 和 HTTPS_PROXY，確認服務正在執行，然後重試。`,
    noTranscription: (name: string, status: number): string =>
      `該服務的 /audio/transcriptions 介面不提供 ${name}（HTTP ${status}）。`,
    chooseTranscriber: "請把 TRANSCRIBE_MODEL 改為該介面支援的模型，或換一家供應商，詳見 docs/models.md。",
  },
});

export function adviceOn({ setting, models }: Alternatives): string {
  return models.length > 0
    ? checkTexts().useOneOf(setting, models.join(", "))
    : checkTexts().checkName(setting);
}
