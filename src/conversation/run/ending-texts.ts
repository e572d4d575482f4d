import { publicCommandLine } from "../../base/command-line.js";
import { catalogue } from "../../base/locale/catalogue.js";

/** Why a turn ended other than with a whole answer. */
export const ENDINGS = catalogue({
  en: {
    steps: "⚠️ I stopped early: this request reached the limit on steps.",
    tokens: "⚠️ I stopped early: this request reached the limit on tokens.",
    cost: "⚠️ I stopped early: this request reached the limit on cost.",
    deadline: "⚠️ I stopped early: this request ran out of time.",
    repetition: "⚠️ I stopped early: I was repeating the same tool calls.",
    shortOfBudget: "⚠️ I stopped early: this is what I had found when the budget ran short.",
    max_tokens: "⚠️ The answer reached the length limit and was cut off. Ask me to continue.",
    context_full:
      "⚠️ The answer was cut off, as the conversation was too long. I have shortened my memory: please ask again.",
    empty: "⚠️ The model gave no answer. Please ask again.",
    refusal: "⚠️ The model declined to answer this.",
    malformed: "⚠️ The model's output was garbled twice. Please ask again.",
    overloaded:
      "⚠️ I have more questions than I can answer right now, so I did not get to this one. Please ask again in a few minutes.",
    unavailable:
      "⚠️ The model is overloaded or unreachable, and trying again did not help. Please ask again later.",
    bad_key: `⚠️ The model provider rejected the API key. The operator must correct it; \`${publicCommandLine("doctor")}\` shows how.`,
    unknown_model: `⚠️ The provider does not offer this model, which may have been retired. The operator must change MODEL or MODEL_CHOICES; \`${publicCommandLine("doctor")}\` shows how.`,
    region_blocked:
      "⚠️ The model provider does not serve the region that I run in. The operator must choose another provider or host.",
    account_disabled: "⚠️ The model provider has disabled my account. The operator must take it up with them.",
    no_credit: "⚠️ The model account is out of credit or at its spending limit. The operator must top it up.",
    too_long: "⚠️ This is too long for the model, even after trimming. Please send less, or use `/reset`.",
    no_workspace: "⚠️ The API key needs a workspace. The operator must set `ANTHROPIC_WORKSPACE_ID`.",
    filtered:
      "⚠️ The model provider's content filter stopped this request. Please reword it; the conversation is unharmed.",
    rejected:
      "⚠️ The model provider rejected this request. The operator can see why in the log; the conversation is unharmed.",
    silent: "I have nothing to add.",
    stopped: "⏹️ Stopped.",
    erased: "⏹️ Stopped, as this exchange was deleted.",
    expired: "⚠️ I was offline for too long to finish this. Please ask again if you still need it.",
    crashed: "⚠️ I was interrupted several times while working on this, and have given up. Please ask again.",
    unheard: "You can type your message instead.",
    undeliverable: "⚠️ This answer could not be delivered.",
    denied: "I may no longer answer this here.",
    member_budget: (resets: string): string =>
      `💰 What is left of your daily budget does not cover this. It resets ${resets}.`,
    server_budget: (resets: string): string =>
      `💰 What is left of this server's daily budget does not cover this. It resets ${resets}.`,
    share_budget: (resets: string): string =>
      `💰 What is left of my daily budget is kept for the other places that I serve. It resets ${resets}.`,
    background_budget: (resets: string): string =>
      `💰 What is left of my daily budget is kept for questions, so scheduled work has to wait. It resets ${resets}.`,
    total_budget: (resets: string): string =>
      `💰 What is left of my daily budget does not cover this. It resets ${resets}.`,
  },
  "zh-CN": {
    steps: "⚠️ 已提前结束：本次请求的步数达到上限。",
    tokens: "⚠️ 已提前结束：本次请求的 token 用量达到上限。",
    cost: "⚠️ 已提前结束：本次请求的费用达到上限。",
    deadline: "⚠️ 已提前结束：本次请求超时了。",
    repetition: "⚠️ 已提前结束：我一直在重复同样的工具调用。",
    shortOfBudget: "⚠️ 已提前结束：额度不够了，以上是目前查到的内容。",
    max_tokens: "⚠️ 回答达到长度上限，被截断了。对我说“继续”就能接着写。",
    context_full: "⚠️ 对话太长，回答被截断了。我已精简记忆，请再问一次。",
    empty: "⚠️ 模型没有给出回答，请再问一次。",
    refusal: "⚠️ 模型拒绝回答这个问题。",
    malformed: "⚠️ 模型连续两次输出异常，请再问一次。",
    overloaded: "⚠️ 现在提问的人太多，这个问题来不及回答。请过几分钟再问。",
    unavailable: "⚠️ 模型繁忙或无法连接，重试也没有成功。请稍后再问。",
    bad_key: `⚠️ API 密钥未通过模型服务商的验证，需要机器人维护者更换。运行 \`${publicCommandLine("doctor")}\` 可查看方法。`,
    unknown_model: `⚠️ 服务商找不到这个模型，它可能已经下线。需要机器人维护者修改 MODEL 或 MODEL_CHOICES，运行 \`${publicCommandLine("doctor")}\` 可查看方法。`,
    region_blocked: "⚠️ 模型服务商不向机器人所在的地区提供服务，需要机器人维护者更换服务商或主机。",
    account_disabled: "⚠️ 模型账户已被服务商停用，需要机器人维护者联系服务商。",
    no_credit: "⚠️ 模型账户余额不足或已达消费上限，需要机器人维护者处理。",
    too_long: "⚠️ 内容太长，精简后模型仍无法处理。请缩短内容，或使用 `/reset`。",
    no_workspace: "⚠️ 这个 API 密钥需要指定工作区，请机器人维护者设置 `ANTHROPIC_WORKSPACE_ID`。",
    filtered: "⚠️ 这次请求被模型服务商的内容审核拦下了。请换个说法，之前的对话不受影响。",
    rejected: "⚠️ 模型服务商拒绝了这次请求，机器人维护者可以在日志中查看原因。之前的对话不受影响。",
    stopped: "⏹️ 已停止。",
    silent: "我没有要补充的。",
    erased: "⏹️ 这段对话已被删除，回答已停止。",
    expired: "⚠️ 我离线太久，没能完成这个请求。如果还需要，请再问一次。",
    crashed: "⚠️ 处理这个请求时我多次中断，只好放弃。请再问一次。",
    unheard: "你也可以改用文字发给我。",
    undeliverable: "⚠️ 这条回答未能送达。",
    denied: "使用权限有变，这条消息我不能回答了。",
    member_budget: (resets: string): string =>
      `💰 你今天剩余的额度不够处理这个请求。额度将于 ${resets} 重置。`,
    server_budget: (resets: string): string =>
      `💰 本服务器或群组今天剩余的额度不够处理这个请求。额度将于 ${resets} 重置。`,
    share_budget: (resets: string): string =>
      `💰 今天剩下的额度要留给其他服务器、群组或私信。额度将于 ${resets} 重置。`,
    background_budget: (resets: string): string =>
      `💰 今天剩下的额度要留给提问，定时任务暂时无法运行。额度将于 ${resets} 重置。`,
    total_budget: (resets: string): string =>
      `💰 机器人今天剩余的总额度不够处理这个请求。额度将于 ${resets} 重置。`,
  },
  "zh-TW": {
    steps: "⚠️ 已提前結束：這次請求的步驟數達到上限。",
    tokens: "⚠️ 已提前結束：這次請求的 token 用量達到上限。",
    cost: "⚠️ 已提前結束：這次請求的費用達到上限。",
    deadline: "⚠️ 已提前結束：這次請求逾時了。",
    repetition: "⚠️ 已提前結束：我一直在重複同樣的工具呼叫。",
    shortOfBudget: "⚠️ 已提前結束：額度不夠了，以上是目前查到的內容。",
    max_tokens: "⚠️ 回答達到長度上限，被截斷了。對我說「繼續」就能接著寫。",
    context_full: "⚠️ 對話太長，回答被截斷了。我已精簡記憶，請再問一次。",
    empty: "⚠️ 模型沒有給出回答，請再問一次。",
    refusal: "⚠️ 模型拒絕回答這個問題。",
    malformed: "⚠️ 模型連續兩次輸出異常，請再問一次。",
    overloaded: "⚠️ 現在提問的人太多，這個問題來不及回答。請過幾分鐘再問。",
    unavailable: "⚠️ 模型忙碌或無法連線，重試也沒有成功。請稍後再問。",
    bad_key: `⚠️ API 金鑰未通過模型供應商的驗證，需要機器人維護者更換。執行 \`${publicCommandLine("doctor")}\` 可查看方法。`,
    unknown_model: `⚠️ 供應商找不到這個模型，它可能已經停止服務。需要機器人維護者修改 MODEL 或 MODEL_CHOICES，執行 \`${publicCommandLine("doctor")}\` 可查看方法。`,
    region_blocked: "⚠️ 模型供應商不向機器人所在的地區提供服務，需要機器人維護者更換供應商或主機。",
    account_disabled: "⚠️ 模型帳戶已被供應商停用，需要機器人維護者聯絡供應商。",
    no_credit: "⚠️ 模型帳戶餘額不足或已達消費上限，需要機器人維護者處理。",
    too_long: "⚠️ 內容太長，精簡後模型仍無法處理。請縮短內容，或使用 `/reset`。",
    no_workspace: "⚠️ 這個 API 金鑰需要指定工作區，請機器人維護者設定 `ANTHROPIC_WORKSPACE_ID`。",
    filtered: "⚠️ 這次請求被模型供應商的內容審查擋下了。請換個說法，先前的對話不受影響。",
    rejected: "⚠️ 模型供應商拒絕了這次請求，機器人維護者可以在日誌中查看原因。先前的對話不受影響。",
    stopped: "⏹️ 已停止。",
    silent: "我沒有要補充的。",
    erased: "⏹️ 這段對話已被刪除，回答已停止。",
    expired: "⚠️ 我離線太久，沒能完成這個請求。如果還需要，請再問一次。",
    crashed: "⚠️ 處理這個請求時我多次中斷，只好放棄。請再問一次。",
    unheard: "你也可以改用文字傳給我。",
    undeliverable: "⚠️ 這則回答未能送達。",
    denied: "使用權限有變，這則訊息我不能回答了。",
    member_budget: (resets: string): string =>
      `💰 你今天剩餘的額度不夠處理這個請求。額度將於 ${resets} 重設。`,
    server_budget: (resets: string): string =>
      `💰 這個伺服器或群組今天剩餘的額度不夠處理這個請求。額度將於 ${resets} 重設。`,
    share_budget: (resets: string): string =>
      `💰 今天剩下的額度要留給其他伺服器、群組或私訊。額度將於 ${resets} 重設。`,
    background_budget: (resets: string): string =>
      `💰 今天剩下的額度要留給提問，排程任務暫時無法執行。額度將於 ${resets} 重設。`,
    total_budget: (resets: string): string =>
      `💰 機器人今天剩餘的總額度不夠處理這個請求。額度將於 ${resets} 重設。`,
  },
});
