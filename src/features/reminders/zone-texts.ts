import { catalogue } from "../../base/locale/catalogue.js";

export const ZONE_AND_DATES = catalogue({
  en: {
    next: "Next:",
    noHolidays: (year: number): string =>
      `⚠️ I do not have the holiday notice for ${year} yet. I skip weekends and the days that the law gives off, but do not know that year's longer breaks or the weekends that are worked for them.`,
    runsIn: (zone: string): string => `🌐 It repeats by the clock in ${zone}.`,
    assumed: (zone: string): string =>
      `🌐 I assumed the time zone ${zone}. If you are elsewhere, tell me or use \`/settings\`.`,
    notMoved: "These keep to the time zone that they were set in:",
    more: (count: number): string => `and ${count} more`,
    offer: (zone: string): string =>
      `To have them at the same time of day in ${zone}, tell me, or use \`/reminders move:all\` (or one id).`,
    moveAll: "Move them all",
    options: { move: "Move a reminder to your time zone: its id, or all" },
    moved: "⏰ Moved to your time zone:",
    tooLate: "Not moved, as the time has already come:",
    nothingToMove: (zone: string): string => `There is no such reminder outside your time zone, ${zone}.`,
    onlyOwn: "You can move only your own reminders.",
    gapAlert: (year: number): string =>
      `China's holiday notice for ${year} is not known. Reminders and jobs on working days skip weekends and the days that the law gives off, but miss the longer breaks and the weekends that are worked for them. Copy the State Council's notice into the file that \`HOLIDAYS_FILE\` names; if the setting is new, restart the bot. Due dates are then corrected.`,
    gapIsOver: "No reminder or job lacks China's holidays any more.",
  },
  "zh-CN": {
    next: "接下来：",
    noHolidays: (year: number): string =>
      `⚠️ 我还没有 ${year} 年的放假调休安排。周末和法定节假日会跳过，但哪几天连休、哪个周末补班还不知道。`,
    runsIn: (zone: string): string => `🌐 按 ${zone} 的时间重复。`,
    assumed: (zone: string): string =>
      `🌐 你还没有设置时区，暂按 ${zone} 计算。如果不对，告诉我或用 \`/settings\` 修改。`,
    notMoved: "以下提醒仍按原来的时区：",
    more: (count: number): string => `另有 ${count} 条`,
    offer: (zone: string): string =>
      `想改成 ${zone} 的同一钟点，告诉我就行，也可以用 \`/reminders move:all\`（或填一个编号）。`,
    moveAll: "全部改到新时区",
    options: { move: "把提醒改到你现在的时区：填编号，或 all 表示全部" },
    moved: "⏰ 已改到你现在的时区：",
    tooLate: "以下提醒的时间已到或已过，没有改动：",
    nothingToMove: (zone: string): string => `没有找到需要改到 ${zone} 的提醒。`,
    onlyOwn: "只能改动你自己的提醒。",
    gapAlert: (year: number): string =>
      `还没有 ${year} 年的放假调休安排，按法定工作日重复的提醒和定时任务会跳过周末和法定节假日，但还不知道连休和补班的日期。请把国务院办公厅的通知存入 \`HOLIDAYS_FILE\` 指定的文件（首次设置需重启机器人），已排定的日期会自动更正。`,
    gapIsOver: "提醒和定时任务已不再缺少放假安排。",
  },
  "zh-TW": {
    next: "接下來：",
    noHolidays: (year: number): string =>
      `⚠️ 我還沒有 ${year} 年的放假與補班安排。週末和法定假日會略過，但哪幾天連假、哪個週末補班還不知道。`,
    runsIn: (zone: string): string => `🌐 依 ${zone} 的時間重複。`,
    assumed: (zone: string): string =>
      `🌐 你還沒有設定時區，暫以 ${zone} 計算。如果不對，告訴我或用 \`/settings\` 修改。`,
    notMoved: "以下提醒仍依原來的時區：",
    more: (count: number): string => `另有 ${count} 則`,
    offer: (zone: string): string =>
      `想改成 ${zone} 的同一時刻，告訴我就好，也可以用 \`/reminders move:all\`（或填一個編號）。`,
    moveAll: "全部改到新時區",
    options: { move: "把提醒改到你現在的時區：填編號，或 all 表示全部" },
    moved: "⏰ 已改到你現在的時區：",
    tooLate: "以下提醒的時間已到或已過，沒有變更：",
    nothingToMove: (zone: string): string => `沒有找到需要改到 ${zone} 的提醒。`,
    onlyOwn: "只能變更你自己的提醒。",
    gapAlert: (year: number): string =>
      `還沒有中國大陸 ${year} 年的放假與補班安排，依工作日重複的提醒和排程任務會略過週末和法定假日，但還不知道連假和補班的日期。請把國務院辦公廳的通知存入 \`HOLIDAYS_FILE\` 指定的檔案（首次設定需重新啟動機器人），已排定的日期會自動更正。`,
    gapIsOver: "提醒和排程任務已不再缺少放假安排。",
  },
});
