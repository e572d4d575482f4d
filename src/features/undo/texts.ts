import { catalogue } from "../../base/locale/catalogue.js";

export const UNDO = catalogue({
  en: {
    nothing: "I have no request of yours in this conversation.",
    effectsStay: "Anything that the earlier answer set up, such as a reminder, still stands.",
    retry: {
      command: "Answer your last request here again",
      done: "🔄 I am answering it again.",
      busy: "I am still working on your last request. Wait for it, or use `/stop` first.",
    },
    undo: {
      command: "Take your last request here and its answer out of my memory",
      done: "↩️ I have forgotten your last request and its answer.",
    },
    new: {
      command: "Start a new topic, and delete nothing",
      done: "🆕 A fresh start. Nothing is deleted: I can still search what was said before.",
      denied: "Others have talked to me here too, so only members who may manage messages can start anew.",
    },
  },
  "zh-CN": {
    nothing: "这段对话里没有你的提问。",
    effectsStay: "之前的回答里已经办好的事（比如设好的提醒）仍然有效。",
    retry: {
      command: "重新回答你在这里的上一个问题",
      done: "🔄 正在重新回答。",
      busy: "你的上一个问题还在处理中。请稍等，或先用 `/stop` 停止。",
    },
    undo: {
      command: "从我的记忆中撤回你在这里的上一个问题和回答",
      done: "↩️ 已从记忆中撤回你的上一个问题和回答。",
    },
    new: {
      command: "开始新话题，不删除任何内容",
      done: "🆕 新话题开始了。之前的对话没有删除，我仍然可以搜索到。",
      denied: "这里还有别人和我聊过，只有版主才能开始新话题。",
    },
  },
  "zh-TW": {
    nothing: "這段對話裡沒有你的提問。",
    effectsStay: "先前的回答裡已經辦好的事（例如設好的提醒）仍然有效。",
    retry: {
      command: "重新回答你在這裡的上一個問題",
      done: "🔄 正在重新回答。",
      busy: "你的上一個問題還在處理中。請稍候，或先用 `/stop` 停止。",
    },
    undo: {
      command: "從我的記憶中收回你在這裡的上一個問題和回答",
      done: "↩️ 已從記憶中收回你的上一個問題和回答。",
    },
    new: {
      command: "開始新話題，不刪除任何內容",
      done: "🆕 新話題開始了。先前的對話沒有刪除，我仍然可以搜尋到。",
      denied: "這裡還有別人和我聊過，只有版主才能開始新話題。",
    },
  },
});
