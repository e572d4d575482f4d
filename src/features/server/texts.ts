import { catalogue } from "../../base/locale/catalogue.js";

export const SERVER = catalogue({
  en: {
    command: "Show or change this server's persona, managers' role, members' budget and tools",
    options: {
      persona: "Who I am in the channels that have no persona of their own",
      admins: "A role whose holders count as managers for me",
      member_budget: "Each member's daily budget in US dollars, within the operator's, such as 0.50",
      tools_off: "All the tools that I may not use here, with commas between them",
      clear: "A setting to put back to its default",
    },
    saved: "✓ Saved for the whole server.",
    none: "none",
    uncapped: "no cap",
    ofOperator: (amount: string): string => `${amount}, set by the operator`,
    persona: (persona: string): string => `**Persona:** ${persona}`,
    admins: (role: string): string => `**Role that counts as manager:** ${role}`,
    memberBudget: (amount: string): string => `**Each member's daily budget:** ${amount}`,
    toolsOff: (tools: string): string => `**Tools that are off:** ${tools}`,
    toolsOn: (tools: string): string => `**Tools that are on:** ${tools}`,
    howTo:
      "To change a setting, name it: `/server persona:…`, `/server member_budget:0.50` or `/server tools_off:remember, set_reminder`. To put one back: `/server clear:persona`.",
    aboutAdmins:
      "Everyone with this role can now change my settings here, except this one, so choose a role that members cannot give themselves. Discord hides managers' commands from them until you allow the role under Server Settings → Integrations → this bot.",
    aboutBudget: (reserved: string): string =>
      `A question starts only while the most that it could cost is left: about ${reserved}, and more in a long conversation. Most cost far less. What a member spends elsewhere counts too.`,
    answersNobody: "⚠️ This amount does not cover one question, so I will answer nobody here.",
    notByDelegate: "Only members who may manage the server itself can change which role counts as manager.",
    noRoles: "There are no roles here. The group's own administrators are my managers.",
    notEveryone:
      "That would make every member a manager. Choose another role, or use `clear:admins` for none.",
    pickRole: "Please pick the role from the list.",
    badBudget: (most: string): string =>
      `Give an amount in US dollars from 0 to ${most}. Only the operator can allow more.`,
    unknownTool: (name: string, tools: string): string =>
      `Nothing was changed: I have no tool named ${name}. The tools are: ${tools}`,
    setAndClear: (name: string): string => `Please either set ${name} or clear it.`,
  },
  "zh-CN": {
    command: "查看或修改本服务器或群组的人设、管理员身份组、成员额度和工具",
    options: {
      persona: "我的人设，用于没有单独设置人设的频道",
      admins: "拥有这个身份组的成员，在我这里视同管理员",
      member_budget: "每位成员的每日额度（美元），不能超过维护者设定的额度，如 0.50",
      tools_off: "我在这里不能使用的全部工具，用逗号分隔",
      clear: "把一项设置恢复默认",
    },
    saved: "✓ 已保存，对整个服务器或群组生效。",
    none: "无",
    uncapped: "不限额",
    ofOperator: (amount: string): string => `${amount}（由机器人维护者设定）`,
    persona: (persona: string): string => `**人设：** ${persona}`,
    admins: (role: string): string => `**视同管理员的身份组：** ${role}`,
    memberBudget: (amount: string): string => `**每位成员的每日额度：** ${amount}`,
    toolsOff: (tools: string): string => `**已停用的工具：** ${tools}`,
    toolsOn: (tools: string): string => `**可用的工具：** ${tools}`,
    howTo:
      "修改时请写明是哪一项：`/server persona:…`、`/server member_budget:0.50` 或 `/server tools_off:remember, set_reminder`。恢复默认：`/server clear:persona`。",
    aboutAdmins:
      "拥有这个身份组的成员现在可以修改我在这里的设置（这一项除外），所以请不要选成员能自行领取的身份组。Discord 默认对他们隐藏管理员命令，请到“服务器设置 → 整合 → 本机器人”里向这个身份组开放。",
    aboutBudget: (reserved: string): string =>
      `剩余额度够付一次提问的最高费用时，我才会开始回答：约 ${reserved}，对话越长越高，实际花费通常少得多。成员在别处的用量也计算在内。`,
    answersNobody: "⚠️ 这个额度不够回答一个问题，我将不再回答这里的任何人。",
    notByDelegate: "只有本身拥有“管理服务器”权限的人，才能更改视同管理员的身份组。",
    noRoles: "这里没有身份组，群主和群管理员就是我的管理员。",
    notEveryone: "这样所有成员都会成为管理员。请换一个身份组；如果不需要，请用 `clear:admins`。",
    pickRole: "请从列表里选择身份组。",
    badBudget: (most: string): string =>
      `请填写 0 到 ${most} 之间的金额（美元）。更高的额度只能由机器人维护者设定。`,
    unknownTool: (name: string, tools: string): string =>
      `设置未更改：没有名为 ${name} 的工具。现有的工具：${tools}`,
    setAndClear: (name: string): string => `不能同时设置和清除 ${name}。`,
  },
  "zh-TW": {
    command: "查看或變更這個伺服器或群組的人設、管理員身分組、成員額度和工具",
    options: {
      persona: "我的人設，用於沒有另外設定人設的頻道",
      admins: "擁有這個身分組的成員，在我這裡視同管理員",
      member_budget: "每位成員的每日額度（美元），不能超過維護者設定的額度，如 0.50",
      tools_off: "我在這裡不能使用的所有工具，用逗號分隔",
      clear: "把一項設定恢復預設",
    },
    saved: "✓ 已儲存，對整個伺服器或群組生效。",
    none: "無",
    uncapped: "沒有上限",
    ofOperator: (amount: string): string => `${amount}（由機器人維護者設定）`,
    persona: (persona: string): string => `**人設：** ${persona}`,
    admins: (role: string): string => `**視同管理員的身分組：** ${role}`,
    memberBudget: (amount: string): string => `**每位成員的每日額度：** ${amount}`,
    toolsOff: (tools: string): string => `**已停用的工具：** ${tools}`,
    toolsOn: (tools: string): string => `**可用的工具：** ${tools}`,
    howTo:
      "變更時請寫明是哪一項：`/server persona:…`、`/server member_budget:0.50` 或 `/server tools_off:remember, set_reminder`。恢復預設：`/server clear:persona`。",
    aboutAdmins:
      "擁有這個身分組的成員現在可以變更我在這裡的設定（這一項除外），所以請不要選成員能自行領取的身分組。Discord 預設對他們隱藏管理員指令，請到「伺服器設定 → 整合 → 這個機器人」向這個身分組開放。",
    aboutBudget: (reserved: string): string =>
      `剩餘額度夠付一次提問的最高費用時，我才會開始回答：約 ${reserved}，對話越長越高，實際花費通常少得多。成員在別處的用量也計算在內。`,
    answersNobody: "⚠️ 這個額度不夠回答一個問題，我將不再回答這裡的任何人。",
    notByDelegate: "只有本身擁有「管理伺服器」權限的人，才能變更視同管理員的身分組。",
    noRoles: "這裡沒有身分組，群主和群組管理員就是我的管理員。",
    notEveryone: "這樣所有成員都會成為管理員。請換一個身分組；如果不需要，請用 `clear:admins`。",
    pickRole: "請從清單裡選擇身分組。",
    badBudget: (most: string): string =>
      `請填寫 0 到 ${most} 之間的金額（美元）。更高的額度只能由機器人維護者設定。`,
    unknownTool: (name: string, tools: string): string =>
      `設定未變更：沒有名為 ${name} 的工具。現有的工具：${tools}`,
    setAndClear: (name: string): string => `不能同時設定和清除 ${name}。`,
  },
});
