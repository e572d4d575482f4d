import { catalogue } from "../base/locale/catalogue.js";

export const QUESTIONS = catalogue({
  en: {
    title: "Questions",
    settled: "Settled without a person",
    settledOf: (settled: string, total: string): string => `${settled} of ${total}`,
    state: "State",
    states: { open: "Open", unanswered: "Unanswered", badlyRated: "Badly rated" },
    meanings: {
      open: "waiting for staff, however old",
      unanswered: "no source, and no person came",
      badlyRated: "more votes down than up",
    },
    none: "No help desk has been asked anything in this period.",
    howToSetUp:
      "To set one up, a manager sends /knowledge add:https://… to add your docs, and then /helpdesk in a channel or a forum post.",
    nothingToDo: "No question needs attention.",
    noMatch: "No listed question is in this state.",
    cut: (most: string): string =>
      `The list holds at most ${most} questions: the open ones, then the latest. The figures above count them all. Choose one server or a shorter period for a whole list.`,
    showGroup: "Show questions",
    group: "Questions in this group",
    back: "All groups",
    gone: "This question is no longer on the list.",
    forStaff: "As it was put to staff",
    votes: (up: number, down: number): string => `${up} helpful, ${down} not`,
    showTurn: "Show the turn",
  },
  "zh-CN": {
    title: "问题",
    settled: "无需人工即解决",
    settledOf: (settled: string, total: string): string => `${total} 个问题中的 ${settled} 个`,
    state: "状态",
    states: { open: "待处理", unanswered: "未答上", badlyRated: "差评" },
    meanings: {
      open: "等待工作人员，不限时间",
      unanswered: "没有出处，也无人接手",
      badlyRated: "“没用”的票数多于“有用”",
    },
    none: "这段时间没有人向答疑台提问。",
    howToSetUp:
      "要设置答疑台，请管理员先用 /knowledge add:https://… 添加文档，再到频道或论坛帖子里发送 /helpdesk。",
    nothingToDo: "目前没有需要处理的问题。",
    noMatch: "列表里没有这种状态的问题。",
    cut: (most: string): string =>
      `列表最多收录 ${most} 个问题，待处理的优先，其次是最新的；上方的数字统计的是全部问题。要看完整列表，请只选一个服务器，或缩短时间范围。`,
    showGroup: "查看各条提问",
    group: "这一类的提问",
    back: "返回列表",
    gone: "这个问题已不在列表中。",
    forStaff: "转给工作人员的内容",
    votes: (up: number, down: number): string => `有用 ${up}，没用 ${down}`,
    showTurn: "查看这轮对话",
  },
  "zh-TW": {
    title: "問題",
    settled: "不需真人即解決",
    settledOf: (settled: string, total: string): string => `${total} 個問題中的 ${settled} 個`,
    state: "狀態",
    states: { open: "待處理", unanswered: "未答出", badlyRated: "負評" },
    meanings: {
      open: "等待工作人員，不限時間",
      unanswered: "沒有出處，也無人接手",
      badlyRated: "「沒用」的票數多於「有用」",
    },
    none: "這段時間沒有人向答疑台提問。",
    howToSetUp:
      "要設定答疑台，請管理員先用 /knowledge add:https://… 新增文件，再到頻道或論壇貼文裡傳送 /helpdesk。",
    nothingToDo: "目前沒有需要處理的問題。",
    noMatch: "清單裡沒有這種狀態的問題。",
    cut: (most: string): string =>
      `清單最多收錄 ${most} 個問題，待處理的優先，其次是最新的；上方的數字統計的是全部問題。要看完整清單，請只選一個伺服器，或縮短時間範圍。`,
    showGroup: "查看各則提問",
    group: "這一類的提問",
    back: "返回清單",
    gone: "這個問題已不在清單中。",
    forStaff: "轉給工作人員的內容",
    votes: (up: number, down: number): string => `有用 ${up}，沒用 ${down}`,
    showTurn: "查看這輪對話",
  },
});
