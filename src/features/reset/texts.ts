import { catalogue } from "../../base/locale/catalogue.js";

export const RESET = catalogue({
  en: {
    command: "Delete what I remember of this conversation",
    done: "🧹 I have deleted this conversation. Reminders are kept.",
    ownDone:
      "🧹 I have deleted your conversation with me here. Reminders are kept. It takes a moderator to make me forget what others wrote.",
    nothingOwn:
      "You have no conversation with me here. It takes a moderator to make me forget what others wrote.",
    denied:
      "Others have talked to me here too, so only members who may manage messages can reset it. `/forget` deletes your own part.",
  },
  "zh-CN": {
    command: "删除我对这段对话的记忆",
    done: "🧹 这段对话已删除，提醒不受影响。",
    ownDone: "🧹 你和我在这里的对话已删除，提醒不受影响。要让我忘掉别人的发言，需要版主来重置。",
    nothingOwn: "你在这里还没有和我对话过。要让我忘掉别人的发言，需要版主来重置。",
    denied: "这里还有别人和我聊过，只有版主才能重置。你可以用 `/forget` 删除自己的部分。",
  },
  "zh-TW": {
    command: "刪除我對這段對話的記憶",
    done: "🧹 這段對話已刪除，提醒不受影響。",
    ownDone: "🧹 你和我在這裡的對話已刪除，提醒不受影響。要讓我忘掉別人的發言，需要版主來重設。",
    nothingOwn: "你在這裡還沒有和我對話過。要讓我忘掉別人的發言，需要版主來重設。",
    denied: "這裡還有別人和我聊過，只有版主才能重設。你可以用 `/forget` 刪除自己的部分。",
  },
});
