import { catalogue } from "../../../base/locale/catalogue.js";

export const SETUP = catalogue({
  en: {
    command: "Managers: make this channel or forum a help desk",
    options: {
      staff: "The role that I ping when a question needs a person",
      language: "The staff's language",
      off: "End the help desk",
    },
    offChoice: "End it",
    inForum:
      "✅ This forum is a help desk. I answer each new post from the documents, and its author's follow-ups until staff join in.",
    inChannel:
      "✅ This is a help desk. I answer from the documents when I am addressed. With `/settings answer_all:on` I also answer unasked, if I have a source.",
    role: (name: string): string => `Staff: ${name}, and the moderators. I ping that role.`,
    moderators: "Staff: this group's moderators.",
    moderatorsUnpinged:
      "⚠️ Staff: the moderators, but I ping nobody. Run `/helpdesk staff:@role` to name a role.",
    language: (name: string): string => `The staff's language: ${name}`,
    mayNotPing:
      "⚠️ I may not ping that role, so nobody would be notified. Turn on **Allow anyone to @mention this role**, or give me **Mention @everyone, @here and All Roles** here.",
    roleIsGone: "⚠️ That role no longer exists. Choose another with `/helpdesk staff:@role`.",
    pingUnknown: "⚠️ I could not check whether I may ping that role. Run `/helpdesk` again in a moment.",
    notEveryone: "I never ping everyone. Choose the role of your staff.",
    noRoles:
      "There are no roles here: the staff are this group's moderators. Run `/helpdesk` without `staff`.",
    cannotHearPosts: "⚠️ I cannot read posts that do not address me, so this forum cannot be a help desk yet.",
    cannotHearStaff:
      "⚠️ I cannot see messages here that do not address me. So I notice and translate a staff reply only if it replies to my call.",
    noSources: "⚠️ I have no documents here yet. Add some with `/knowledge add:https://…`.",
    next: "Staff see what needs them with `/questions`, and give me answers with `/teach`.",
    tooMany: (most: number): string => `A server can have ${most} help desks. End one first.`,
    isNone: "This is not a help desk.",
    closed: "This is no longer a help desk. Taught answers and open questions stay.",
  },
  "zh-CN": {
    command: "管理员：把这个频道或论坛设为答疑台",
    options: {
      staff: "问题需要人工时要提醒的身份组",
      language: "工作人员使用的语言",
      off: "关闭答疑台",
    },
    offChoice: "关闭",
    inForum: "✅ 这个论坛已设为答疑台。我会根据文档回答每个新帖子，并在工作人员加入前继续回答发帖人的追问。",
    inChannel:
      "✅ 这里已设为答疑台。有人 @ 我时，我会根据文档回答。开启 `/settings answer_all:on` 后，只要找得到出处，我也会主动回答。",
    role: (name: string): string => `工作人员：${name} 和版主。需要时我会提醒这个身份组。`,
    moderators: "工作人员：本群的版主。",
    moderatorsUnpinged: "⚠️ 工作人员：版主，但我不会提醒任何人。请用 `/helpdesk staff:@身份组` 指定身份组。",
    language: (name: string): string => `工作人员的语言：${name}`,
    mayNotPing:
      "⚠️ 我没有权限提醒这个身份组，所以没人会收到通知。请开启它的**允许任何人 @提及此身份组**，或在这里给我**提及 @everyone、@here 和所有身份组**权限。",
    roleIsGone: "⚠️ 这个身份组已不存在，请用 `/helpdesk staff:@身份组` 重新指定。",
    pingUnknown: "⚠️ 暂时无法确认我能否提醒这个身份组，请稍后再运行一次 `/helpdesk`。",
    notEveryone: "我不会提醒所有人，请选择工作人员的身份组。",
    noRoles: "这里没有身份组，工作人员就是本群的版主。请去掉 `staff` 再运行 `/helpdesk`。",
    cannotHearPosts: "⚠️ 没有 @ 我的帖子我看不到，所以这个论坛暂时不能设为答疑台。",
    cannotHearStaff: "⚠️ 这里没有 @ 我的消息我看不到，所以工作人员只有回复我的呼叫消息，我才能发现并翻译。",
    noSources: "⚠️ 这里还没有任何文档，请用 `/knowledge add:https://…` 添加。",
    next: "工作人员可以用 `/questions` 查看待处理的问题，用 `/teach` 教我答案。",
    tooMany: (most: number): string => `每个服务器最多 ${most} 个答疑台，请先关闭一个。`,
    isNone: "这里不是答疑台。",
    closed: "答疑台已关闭。已教的答案和未处理的问题仍然保留。",
  },
  "zh-TW": {
    command: "管理員：把這個頻道或論壇設為答疑台",
    options: {
      staff: "問題需要真人時要提醒的身分組",
      language: "工作人員使用的語言",
      off: "關閉答疑台",
    },
    offChoice: "關閉",
    inForum: "✅ 這個論壇已設為答疑台。我會根據文件回答每則新貼文，並在工作人員加入前繼續回答發文者的追問。",
    inChannel:
      "✅ 這裡已設為答疑台。有人 @ 我時，我會根據文件回答。開啟 `/settings answer_all:on` 後，只要找得到出處，我也會主動回答。",
    role: (name: string): string => `工作人員：${name} 和版主。需要時我會提醒這個身分組。`,
    moderators: "工作人員：本群組的版主。",
    moderatorsUnpinged: "⚠️ 工作人員：版主，但我不會提醒任何人。請用 `/helpdesk staff:@身分組` 指定身分組。",
    language: (name: string): string => `工作人員的語言：${name}`,
    mayNotPing:
      "⚠️ 我沒有權限提醒這個身分組，所以沒人會收到通知。請開啟它的**允許任何人 @mention 這個身分組**，或在這裡給我**提及 @everyone、@here 和所有身分組**權限。",
    roleIsGone: "⚠️ 這個身分組已不存在，請用 `/helpdesk staff:@身分組` 重新指定。",
    pingUnknown: "⚠️ 暫時無法確認我能否提醒這個身分組，請稍後再執行一次 `/helpdesk`。",
    notEveryone: "我不會提醒所有人，請選擇工作人員的身分組。",
    noRoles: "這裡沒有身分組，工作人員就是本群組的版主。請去掉 `staff` 再執行 `/helpdesk`。",
    cannotHearPosts: "⚠️ 沒有 @ 我的貼文我看不到，所以這個論壇暫時不能設為答疑台。",
    cannotHearStaff: "⚠️ 這裡沒有 @ 我的訊息我看不到，所以工作人員只有回覆我的呼叫訊息，我才能發現並翻譯。",
    noSources: "⚠️ 這裡還沒有任何文件，請用 `/knowledge add:https://…` 新增。",
    next: "工作人員可以用 `/questions` 查看待處理的問題，用 `/teach` 教我答案。",
    tooMany: (most: number): string => `每個伺服器最多 ${most} 個答疑台，請先關閉一個。`,
    isNone: "這裡不是答疑台。",
    closed: "答疑台已關閉。已教的答案和未處理的問題仍然保留。",
  },
});
