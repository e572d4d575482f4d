import { catalogue } from "../../../base/locale/catalogue.js";

export const STAFF = catalogue({
  en: {
    staffOnly: "Only a help desk's staff and moderators can do this.",
    questions: {
      command: "Staff: questions that are open, unanswered or badly rated",
      closeOption: "The id of a question to close, with those like it",
      figures: (days: number, total: number, settled: number, percent: number): string =>
        `**In ${days} days, ${settled} of ${total} questions (${percent}%) were settled without a person.**`,
      open: (count: number): string => `${count} open`,
      unanswered: (count: number): string => `${count} unanswered`,
      badlyRated: (count: number): string => `${count} rated 👎`,
      view: "view",
      nothing: "No question needs you just now.",
      howTo:
        "Reply to a question to answer it, `/teach` me the answer, or close it with `/questions close:id`.",
      closeButton: (id: string): string => `Close ${id}`,
      closed: (count: number): string => `✅ Closed ${count} ${count === 1 ? "question" : "questions"}.`,
      unknown: (id: string): string => `No question ${id} is on the list.`,
    },
    teach: {
      command: "Staff: give me an answer for everyone, or list and correct those that I have",
      menu: "Teach",
      options: {
        question: "The question, as a member would ask it",
        answer: "The answer",
        id: "The id of a taught answer to show or correct",
        everywhere: "Use it in the whole server, although this channel is private",
        remove: "The id of a taught answer to remove",
      },
      everywhere: "Use in the whole server",
      removeButton: "Remove",
      kept: (id: string): string => `📚 Kept as ${id}.`,
      corrected: (id: string): string => `📚 ${id} now reads as follows.`,
      inServer: "I use it in the whole server, ahead of the documents.",
      keptHere: "🔒 It comes from a private channel, so I use it only in front of those who can see that.",
      question: "**Question**",
      answer: "**Answer**",
      noQuestion: "(no question yet)",
      wordings: "**Also found by**",
      wordingsLater:
        "The model gave no other wordings or translation, so for now it is found by these words alone. I will try again later.",
      alike: "These may be about the same thing. Remove any that is out of date:",
      title: (count: number): string => `**Taught answers: ${count}**`,
      none: "I have been taught nothing here yet.",
      howToTeach:
        "Use `/teach question:… answer:…`, or keep a staff reply: choose **Teach** in its menu, or reply to it with `/teach`.",
      howToChange:
        "`/teach id:…` shows one whole, and with `answer:…` or `question:…` corrects it. `/teach remove:id` removes one.",
      cannotRead:
        "I cannot read that message, or tell who wrote it. Type the answer: `/teach question:… answer:…`.",
      notByStaff:
        "I keep only the staff's own words. Choose a staff reply, or type the answer: `/teach question:… answer:…`.",
      tooLong: (question: number, answer: number): string =>
        `Nothing was kept. A question can have ${question} characters, and an answer ${answer}.`,
      blockedWords: "Nothing was kept, as it has words that I may not post.",
      tooMany: (most: number): string =>
        `Nothing was kept. A server can have ${most} taught answers: remove some, or move them into your documents.`,
      tooOften: (most: number): string => `⏳ You can teach ${most} times an hour. Please try again later.`,
      unknown: (id: string): string => `There is no taught answer ${id} here. \`/teach\` lists them.`,
      removed: (id: string): string => `🗑️ Removed ${id}.`,
    },
  },
  "zh-CN": {
    staffOnly: "只有答疑台的工作人员和版主才能执行这个操作。",
    questions: {
      command: "工作人员：查看待处理、未答上或差评的问题",
      closeOption: "要关闭的问题编号，同类问题会一并关闭",
      figures: (days: number, total: number, settled: number, percent: number): string =>
        `**近 ${days} 天共 ${total} 个问题，其中 ${settled} 个（${percent}%）无需人工就已解决。**`,
      open: (count: number): string => `待处理 ${count}`,
      unanswered: (count: number): string => `未答上 ${count}`,
      badlyRated: (count: number): string => `差评 ${count}`,
      view: "查看",
      nothing: "目前没有需要处理的问题。",
      howTo: "直接回复问题即可解答，也可以用 `/teach` 教我答案，或用 `/questions close:编号` 关闭。",
      closeButton: (id: string): string => `关闭 ${id}`,
      closed: (count: number): string => `✅ 已关闭 ${count} 个问题。`,
      unknown: (id: string): string => `列表里没有编号为 ${id} 的问题。`,
    },
    teach: {
      command: "工作人员：教我一条给所有人的答案，或查看、修改已教的答案",
      menu: "教给机器人",
      options: {
        question: "问题，按成员的问法来写",
        answer: "答案",
        id: "要查看或修改的答案编号",
        everywhere: "虽然这是私密频道，仍在整个服务器使用",
        remove: "要删除的答案编号",
      },
      everywhere: "在整个服务器使用",
      removeButton: "删除",
      kept: (id: string): string => `📚 已记下，编号 ${id}。`,
      corrected: (id: string): string => `📚 ${id} 现在的内容如下。`,
      inServer: "我会在整个服务器使用它，并且优先于文档。",
      keptHere: "🔒 它来自私密频道，所以不会在更公开的频道里使用。",
      question: "**问题**",
      answer: "**答案**",
      noQuestion: "（还没有问题）",
      wordings: "**这些问法也能找到它**",
      wordingsLater: "模型没能写出其他问法和译文，所以暂时只能按上面的用词找到它。我稍后会再试。",
      alike: "下面这些可能讲的是同一件事，如已过时请删除：",
      title: (count: number): string => `**已教的答案：${count} 条**`,
      none: "这里还没有教过我任何答案。",
      howToTeach:
        "请用 `/teach question:… answer:…`；要保存工作人员的某条回复，可以在它的菜单里选**教给机器人**，或用 `/teach` 回复它。",
      howToChange:
        "`/teach id:编号` 查看完整内容，加上 `answer:…` 或 `question:…` 即可修改；`/teach remove:编号` 删除。",
      cannotRead: "我读不到那条消息，或无法确认是谁写的。请直接输入：`/teach question:… answer:…`。",
      notByStaff:
        "我只保存工作人员自己写的内容。请选择工作人员的回复，或直接输入：`/teach question:… answer:…`。",
      tooLong: (question: number, answer: number): string =>
        `没有保存：问题最多 ${question} 个字符，答案最多 ${answer} 个字符。`,
      blockedWords: "没有保存：其中有我不能发布的词。",
      tooMany: (most: number): string =>
        `没有保存：每个服务器最多 ${most} 条答案。请删除一些，或把它们写进文档。`,
      tooOften: (most: number): string => `⏳ 每人每小时最多教 ${most} 次，请稍后再试。`,
      unknown: (id: string): string => `这里没有编号为 ${id} 的答案，可以用 \`/teach\` 查看列表。`,
      removed: (id: string): string => `🗑️ 已删除 ${id}。`,
    },
  },
  "zh-TW": {
    staffOnly: "只有答疑台的工作人員和版主才能執行這項操作。",
    questions: {
      command: "工作人員：查看待處理、未答出或負評的問題",
      closeOption: "要關閉的問題編號，同類問題會一併關閉",
      figures: (days: number, total: number, settled: number, percent: number): string =>
        `**近 ${days} 天共 ${total} 個問題，其中 ${settled} 個（${percent}%）不需真人就已解決。**`,
      open: (count: number): string => `待處理 ${count}`,
      unanswered: (count: number): string => `未答出 ${count}`,
      badlyRated: (count: number): string => `負評 ${count}`,
      view: "查看",
      nothing: "目前沒有需要處理的問題。",
      howTo: "直接回覆問題即可解答，也可以用 `/teach` 教我答案，或用 `/questions close:編號` 關閉。",
      closeButton: (id: string): string => `關閉 ${id}`,
      closed: (count: number): string => `✅ 已關閉 ${count} 個問題。`,
      unknown: (id: string): string => `清單裡沒有編號為 ${id} 的問題。`,
    },
    teach: {
      command: "工作人員：教我一則給所有人的答案，或查看、修改已教的答案",
      menu: "教給機器人",
      options: {
        question: "問題，照成員的問法來寫",
        answer: "答案",
        id: "要查看或修改的答案編號",
        everywhere: "雖然這是私人頻道，仍在整個伺服器使用",
        remove: "要移除的答案編號",
      },
      everywhere: "在整個伺服器使用",
      removeButton: "移除",
      kept: (id: string): string => `📚 已記下，編號 ${id}。`,
      corrected: (id: string): string => `📚 ${id} 現在的內容如下。`,
      inServer: "我會在整個伺服器使用它，並且優先於文件。",
      keptHere: "🔒 它來自私人頻道，所以不會在更公開的頻道裡使用。",
      question: "**問題**",
      answer: "**答案**",
      noQuestion: "（還沒有問題）",
      wordings: "**這些問法也能找到它**",
      wordingsLater: "模型沒能寫出其他問法和譯文，所以暫時只能照上面的用詞找到它。我稍後會再試。",
      alike: "下面這些可能講的是同一件事，如已過時請移除：",
      title: (count: number): string => `**已教的答案：${count} 則**`,
      none: "這裡還沒有教過我任何答案。",
      howToTeach:
        "請用 `/teach question:… answer:…`；要儲存工作人員的某則回覆，可以在它的選單裡選**教給機器人**，或用 `/teach` 回覆它。",
      howToChange:
        "`/teach id:編號` 查看完整內容，加上 `answer:…` 或 `question:…` 即可修改；`/teach remove:編號` 移除。",
      cannotRead: "我讀不到那則訊息，或無法確認是誰寫的。請直接輸入：`/teach question:… answer:…`。",
      notByStaff:
        "我只儲存工作人員自己寫的內容。請選擇工作人員的回覆，或直接輸入：`/teach question:… answer:…`。",
      tooLong: (question: number, answer: number): string =>
        `沒有儲存：問題最多 ${question} 個字元，答案最多 ${answer} 個字元。`,
      blockedWords: "沒有儲存：其中有我不能發布的詞。",
      tooMany: (most: number): string =>
        `沒有儲存：每個伺服器最多 ${most} 則答案。請移除一些，或把它們寫進文件。`,
      tooOften: (most: number): string => `⏳ 每人每小時最多教 ${most} 次，請稍後再試。`,
      unknown: (id: string): string => `這裡沒有編號為 ${id} 的答案，可以用 \`/teach\` 查看清單。`,
      removed: (id: string): string => `🗑️ 已移除 ${id}。`,
    },
  },
});
