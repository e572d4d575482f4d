import { catalogue } from "../../base/locale/catalogue.js";

export const FACTS = catalogue({
  en: {
    remembered: (line: string): string => `📌 Remembered: ${line}`,
    keptHere: "🔒 Not everyone can see this channel, so I will use it only in front of those who can.",
    useTeach:
      "📌 I did not keep that. To give everyone an answer, staff can use `/teach question:… answer:…`.",
    forgotten: (id: string): string => `🗑️ Forgotten: ${id}`,
    command: "List or remove the facts that I remember about you",
    options: { forget: "The id of a fact to remove" },
    title: {
      server: "**What I remember about you in this server or group**",
      direct: "**What I remember about you in this direct chat**",
    },
    none: "I remember no facts about you here. Tell me “Remember that …” and I will.",
    howTo: "`/memory forget:id` removes one. `/forget` removes all, along with your messages.",
    notFound: (id: string): string => `You have no fact ${id} here.`,
    forgetButton: (id: string): string => `Forget ${id}`,
  },
  "zh-CN": {
    remembered: (line: string): string => `📌 已记住：${line}`,
    keptHere: "🔒 这个频道不是所有人都能看到，所以这条记忆不会在更公开的频道里使用。",
    useTeach: "📌 这条我没有记下。要让所有人都得到这个答案，工作人员可以用 `/teach question:… answer:…`。",
    forgotten: (id: string): string => `🗑️ 已忘掉：${id}`,
    command: "查看或删除我记住的关于你的事",
    options: { forget: "要删除的那一条的编号" },
    title: { server: "**我在本服务器或群组里记住的关于你的事**", direct: "**我在私信里记住的关于你的事**" },
    none: "我在这里还没记过关于你的事。对我说“记住……”就行。",
    howTo: "用 `/memory forget:编号` 删除一条；`/forget` 会连同你的消息全部删除。",
    notFound: (id: string): string => `你在这里没有编号为 ${id} 的记录。`,
    forgetButton: (id: string): string => `忘掉 ${id}`,
  },
  "zh-TW": {
    remembered: (line: string): string => `📌 已記住：${line}`,
    keptHere: "🔒 這個頻道不是所有人都看得到，所以這則記憶不會在更公開的頻道裡使用。",
    useTeach: "📌 這則我沒有記下。要讓所有人都得到這個答案，工作人員可以用 `/teach question:… answer:…`。",
    forgotten: (id: string): string => `🗑️ 已忘掉：${id}`,
    command: "查看或刪除我記住的關於你的事",
    options: { forget: "要刪除的那一則的編號" },
    title: { server: "**我在這個伺服器或群組記住的關於你的事**", direct: "**我在私訊裡記住的關於你的事**" },
    none: "我在這裡還沒記過關於你的事。對我說「記住……」就好。",
    howTo: "用 `/memory forget:編號` 刪除一則；`/forget` 會連同你的訊息全部刪除。",
    notFound: (id: string): string => `你在這裡沒有編號為 ${id} 的紀錄。`,
    forgetButton: (id: string): string => `忘掉 ${id}`,
  },
});
