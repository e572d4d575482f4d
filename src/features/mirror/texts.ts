import { catalogue, type Localized } from "../../base/locale/catalogue.js";

const en = {
  command: "Join this channel with up to five others, and translate their messages for each other",
  options: {
    language: "The language of this channel",
    code: "The code that the other channel was given",
    off: "Take this channel out of its mirror",
  },
  offChoice: "Leave",
  managersOnly: "Only a manager of this server or group can set up or end a mirror.",
  none: "This channel is not mirrored.",
  howTo:
    "To begin, name this channel's language, as in `/mirror language:en`. You then get a command to run in the other channel.",
  cannotHear: "I cannot read every message here, so I cannot mirror this channel.",
  offered: (line: string, minutes: number): string =>
    `Within ${minutes} minutes, have a manager run this in the other channel, with that channel's language:\n${line}\nThe code works once. Whoever uses it gets to read this channel, so share it with nobody else.`,
  webhooks: "Where I have the Manage Webhooks permission, messages appear under their authors' names.",
  withdrawn: "The code no longer works.",
  badCode:
    "That code is wrong, used or expired. Get a new one with `/mirror language:` in the first channel.",
  sameChannel: "This code is for the other channel. Run the command there.",
  codeIsSpent:
    "Everyone here can read that code, so it no longer works. Get a new one with `/mirror language:` in the first channel.",
  anonymous:
    "The code must reach you alone, and I cannot write privately to an anonymous administrator. Send this under your own name, or get the code in the other channel and enter it here.",
  tooMany: (most: number): string =>
    `A server or group can have ${most} mirrored channels, and one of the two has reached that. End a mirror there with \`/mirror off\` first.`,
  tooManyTries: "Too many codes have been tried. Wait ten minutes, and get a new one.",
  status: (other: string, language: string): string =>
    `This channel (${language}) is mirrored with ${other}. \`/mirror language:\` gives a code for one more channel, and \`/mirror off\` takes this one out.`,
  onAnswers:
    "My answers cross too, unless they draw on something that the other channel may not see, such as talk from before it joined. A moderator's `/new` sets that aside.",
  alreadyIn: "A channel can be in one mirror only, so the code was not used.",
  readsAll: (others: string): string => `They also get to read ${others}, where everyone will be told.`,
  groupIsFull: (most: number): string =>
    `A mirror joins at most ${most} channels, and this one is full. One must leave with \`/mirror off\` first.`,
  about: (others: string): string =>
    `🌐 Messages here are translated and copied to ${others}. For that I keep their text for up to two hours, or a day if they cannot be delivered.`,
  comma: ", ",
  began: (other: string): string =>
    `🌐 This channel is now mirrored with ${other}. What members write here is translated by an AI model and posted there, and the other way round. A manager of any of these can add another.`,
  left: {
    ended: (gone: string, rest: string): string =>
      `🌐 ${gone} has left. This channel is still mirrored with ${rest}.`,
    closed: (gone: string, rest: string): string =>
      `🌐 ${gone} is deleted, or I may not post there. This channel is still mirrored with ${rest}.`,
  },
  answerStays: (from: string): string =>
    `🌐 Some of my answers in ${from} stay there, as they may draw on something that this channel has not seen, such as what a member asked me to remember. If none arrive, a moderator there can begin a new conversation with \`/new\`.`,
  ended: "🌐 This channel is no longer mirrored.",
  closed:
    "🌐 This channel is no longer mirrored: the other one is deleted, or I may not post there. Once that is mended, a manager can set it up again with `/mirror`.",
  noBudget:
    "🌐 Today's budget for translating is spent. Until it is renewed, messages from the other channels appear untranslated.",
  noOwnBudget:
    "🌐 Some members of another channel have used their part of today's budget. Until it is renewed, their messages appear untranslated.",
  overQuota:
    "🌐 Another channel's platform limits how much I can post there. Members who have used their part of that are not mirrored for the rest of the day.",
  quotaGap:
    "🌐 Some members of another channel have reached today's limit, so their further messages are missing here.",
  noModel:
    "🌐 The model is not answering. Until it is back, messages from the other channels appear untranslated.",
  full: "🌐 Messages are coming faster than I can deliver them, so some are not reaching every mirrored channel.",
  gap: "🌐 More was written elsewhere than I could deliver, so some mirrored messages are missing here.",
  missed: "🌐 After an outage, some messages from another channel may be missing here.",
  labels: { translated: "translated", mirrored: "mirrored", answer: "answer" },
  untranslated: "(not translated)",
  refused: "(This channel's filter refused the message.)",
  notCarried: (name: string): string => `📎 ${name} (could not be passed on; see the original)`,
};

export const MIRROR: Localized<typeof en> = catalogue({
  en,
  "zh-CN": {
    command: "把这里和最多五个频道或群组连起来，各处的消息互相翻译",
    options: {
      language: "这里使用的语言",
      code: "另一个频道拿到的配对码",
      off: "让这里退出互译",
    },
    offChoice: "结束",
    managersOnly: "只有本服务器或群组的管理员才能开启或结束互译。",
    none: "这里没有开启互译。",
    howTo:
      "先指定这里的语言，例如 `/mirror language:zh-CN`。之后会得到一条命令，到另一个频道或群组里发送即可。",
    cannotHear: "我读不到这里的全部消息，所以无法开启互译。",
    offered: (line, minutes) =>
      `请在 ${minutes} 分钟内，让管理员在另一个频道或群组发送下面的命令，语言填那边的：\n${line}\n配对码只能用一次。用了它就能看到这里的消息，请不要告诉其他人。`,
    webhooks: "给我“管理 Webhook”权限后，消息会以原作者的名字显示。",
    withdrawn: "配对码已作废。",
    badCode: "配对码有误、已用过或已过期。请在第一个频道用 `/mirror language:` 重新获取。",
    sameChannel: "这个配对码要在另一个频道使用，请到那边发送命令。",
    codeIsSpent: "这里的人都能看到这个配对码，所以它已作废。请在第一个频道用 `/mirror language:` 重新获取。",
    anonymous:
      "配对码只能发给你本人，但我无法私信匿名管理员。请用你自己的身份发送命令，或者在另一边获取配对码后到这里输入。",
    tooMany: (most) =>
      `每个服务器或群组最多有 ${most} 个频道开启互译，其中一边已达上限。请先在那里用 \`/mirror off\` 结束一个。`,
    tooManyTries: "尝试次数太多。请十分钟后重新获取配对码再试。",
    status: (other, language) =>
      `这里（${language}）正在与 ${other} 互译。用 \`/mirror language:\` 可以获取配对码再加一处，用 \`/mirror off\` 可以退出。`,
    onAnswers:
      "我的回答也会转发，除非用到了对方无权查看的内容。对方加入之前的聊天也算在内，版主可以用 `/new` 开始新对话。",
    alreadyIn: "一个频道只能加入一组互译，所以没有使用这个配对码。",
    readsAll: (others) => `对方也会看到 ${others} 的消息，届时各处都会收到通知。`,
    groupIsFull: (most) =>
      `一组互译最多 ${most} 个频道或群组，这一组已满。请先让其中一处用 \`/mirror off\` 退出。`,
    about: (others) =>
      `🌐 这里的消息会翻译后转发到 ${others}。为此我会保存消息文字最多两小时，暂时发不出去的最多一天。`,
    comma: "、",
    began: (other) =>
      `🌐 这里已与 ${other} 开启互译。大家在这里发的消息会由 AI 模型翻译后发到那边，那边的消息也会译过来。任何一处的管理员都可以再加入别的频道或群组。`,
    left: {
      ended: (gone, rest) => `🌐 ${gone} 已退出。这里仍在与 ${rest} 互译。`,
      closed: (gone, rest) => `🌐 ${gone} 已被删除，或者我无权在那里发言。这里仍在与 ${rest} 互译。`,
    },
    answerStays: (from) =>
      `🌐 我在 ${from} 的部分回答可能用到了这里没见过的内容（比如成员让我记住的事），所以不会转发过来。如果一直收不到，那边的版主可以用 \`/new\` 开始新对话。`,
    ended: "🌐 这里的互译已结束。",
    closed:
      "🌐 这里的互译已结束：另一边已被删除，或者我无权在那里发言。解决之后，管理员可以用 `/mirror` 重新开启。",
    noBudget: "🌐 今天可用于翻译的额度已用完。额度恢复之前，其他频道的消息会以原文显示。",
    noOwnBudget: "🌐 其他频道有成员今天的翻译额度已用完。额度恢复之前，他们的消息会以原文显示。",
    overQuota: "🌐 有个互译频道所在的平台限制了我的发送次数。用完自己份额的成员，今天的消息不会再转发过去。",
    quotaGap: "🌐 其他频道有成员今天的转发次数已用完，他们之后的消息不会出现在这里。",
    noModel: "🌐 模型暂时没有响应。恢复之前，其他频道的消息会以原文显示。",
    full: "🌐 消息太多，我来不及转发，有一部分没能发到所有互译频道。",
    gap: "🌐 其他频道的消息太多，我来不及转发，这里少了一部分。",
    missed: "🌐 之前服务中断过，其他频道的部分消息可能没有转发到这里。",
    labels: { translated: "译文", mirrored: "转发", answer: "回答" },
    untranslated: "（未翻译）",
    refused: "（这条消息被这里的过滤规则拦下了。）",
    notCarried: (name) => `📎 ${name}（未能转发，请查看原消息）`,
  },
  "zh-TW": {
    command: "把這裡和最多五個頻道或群組連起來，各處的訊息互相翻譯",
    options: {
      language: "這裡使用的語言",
      code: "另一個頻道拿到的配對碼",
      off: "讓這裡退出互譯",
    },
    offChoice: "結束",
    managersOnly: "只有本伺服器或群組的管理員才能開啟或結束互譯。",
    none: "這裡沒有開啟互譯。",
    howTo:
      "先指定這裡的語言，例如 `/mirror language:zh-TW`。之後會得到一則指令，到另一個頻道或群組傳送即可。",
    cannotHear: "我讀不到這裡的全部訊息，所以無法開啟互譯。",
    offered: (line, minutes) =>
      `請管理員在 ${minutes} 分鐘內到另一個頻道或群組傳送下面的指令，語言填那邊的：\n${line}\n配對碼只能用一次。用了它就能看到這裡的訊息，請不要告訴其他人。`,
    webhooks: "給我「管理 Webhook」權限後，訊息會以原作者的名字顯示。",
    withdrawn: "配對碼已作廢。",
    badCode: "配對碼有誤、已用過或已過期。請在第一個頻道用 `/mirror language:` 重新取得。",
    sameChannel: "這個配對碼要在另一個頻道使用，請到那邊傳送指令。",
    codeIsSpent: "這裡的人都看得到這個配對碼，所以它已作廢。請在第一個頻道用 `/mirror language:` 重新取得。",
    anonymous:
      "配對碼只能傳給你本人，但我無法私訊匿名管理員。請用你自己的身分傳送指令，或在另一邊取得配對碼後到這裡輸入。",
    tooMany: (most) =>
      `每個伺服器或群組最多有 ${most} 個頻道開啟互譯，其中一邊已達上限。請先在那裡用 \`/mirror off\` 結束一個。`,
    tooManyTries: "嘗試次數太多。請十分鐘後重新取得配對碼再試。",
    status: (other, language) =>
      `這裡（${language}）正在與 ${other} 互譯。用 \`/mirror language:\` 可以取得配對碼再加一處，用 \`/mirror off\` 可以退出。`,
    onAnswers:
      "我的回答也會轉傳，除非用到了對方無權查看的內容。對方加入之前的聊天也算在內，版主可以用 `/new` 開始新對話。",
    alreadyIn: "一個頻道只能加入一組互譯，所以沒有使用這個配對碼。",
    readsAll: (others) => `對方也會看到 ${others} 的訊息，屆時各處都會收到通知。`,
    groupIsFull: (most) =>
      `一組互譯最多 ${most} 個頻道或群組，這一組已滿。請先讓其中一處用 \`/mirror off\` 退出。`,
    about: (others) =>
      `🌐 這裡的訊息會翻譯後轉傳到 ${others}。為此我會保存訊息文字最多兩小時，暫時傳不出去的最多一天。`,
    comma: "、",
    began: (other) =>
      `🌐 這裡已與 ${other} 開啟互譯。大家在這裡傳的訊息會由 AI 模型翻譯後傳到那邊，那邊的訊息也會翻譯過來。任何一處的管理員都可以再加入其他頻道或群組。`,
    left: {
      ended: (gone, rest) => `🌐 ${gone} 已退出。這裡仍在與 ${rest} 互譯。`,
      closed: (gone, rest) => `🌐 ${gone} 已被刪除，或是我沒有權限在那裡發言。這裡仍在與 ${rest} 互譯。`,
    },
    answerStays: (from) =>
      `🌐 我在 ${from} 的部分回答可能用到了這裡沒見過的內容（例如成員要我記住的事），所以不會轉傳過來。如果一直收不到，那邊的版主可以用 \`/new\` 開始新對話。`,
    ended: "🌐 這裡的互譯已結束。",
    closed:
      "🌐 這裡的互譯已結束：另一邊已被刪除，或是我沒有權限在那裡發言。解決之後，管理員可以用 `/mirror` 重新開啟。",
    noBudget: "🌐 今天可用於翻譯的額度已用完。額度恢復之前，其他頻道的訊息會以原文顯示。",
    noOwnBudget: "🌐 其他頻道有成員今天的翻譯額度已用完。額度恢復之前，他們的訊息會以原文顯示。",
    overQuota: "🌐 有個互譯頻道所在的平台限制了我的傳送次數。用完自己配額的成員，今天的訊息不會再轉傳過去。",
    quotaGap: "🌐 其他頻道有成員今天的轉傳次數已用完，他們之後的訊息不會出現在這裡。",
    noModel: "🌐 模型暫時沒有回應。恢復之前，其他頻道的訊息會以原文顯示。",
    full: "🌐 訊息太多，我來不及轉傳，有一部分沒能傳到所有互譯頻道。",
    gap: "🌐 其他頻道的訊息太多，我來不及轉傳，這裡少了一部分。",
    missed: "🌐 先前服務中斷過，其他頻道的部分訊息可能沒有轉傳到這裡。",
    labels: { translated: "譯文", mirrored: "轉傳", answer: "回答" },
    untranslated: "（未翻譯）",
    refused: "（這則訊息被這裡的過濾規則擋下了。）",
    notCarried: (name) => `📎 ${name}（無法轉傳，請查看原訊息）`,
  },
});
