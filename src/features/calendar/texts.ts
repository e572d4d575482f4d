import { commandLine } from "../../base/command-line.js";
import { catalogue } from "../../base/locale/catalogue.js";
import { operatorCatalogue } from "../../base/locale/operator.js";

export const fileTexts = operatorCatalogue({
  en: {
    missing: (path: string): string => `HOLIDAYS_FILE names ${path}, which does not exist.`,
    atLine: (path: string, line: number, fault: string): string =>
      `HOLIDAYS_FILE, line ${line} of ${path}: ${fault}`,
    offOrWork:
      'follow each date with either "off" (放假) or "work" (上班). If the line is about no holiday, delete it.',
    rangeOrList: 'join a range with "to" (至), or give separate days a line each.',
    unclear: (typed: string): string =>
      `"${typed}" is not understood. Write "2050-10-01 to 2050-10-07 off" or "2050-10-08 work", or put # before a comment.`,
    noYear: (typed: string): string =>
      `"${typed}" needs its year. Write the whole date, or put the year on a line above; December always needs the whole date.`,
    noSuchDay: (typed: string): string => `"${typed}" is not a day of the years 2000 to 2099.`,
    wrongWeekday: (day: string, typed: string): string =>
      `${day} does not fall on "${typed}". Check the date and its year.`,
    wrongCount: (found: number, stated: number): string => `the dates make ${found} days, not ${stated}.`,
    badRange: (first: string, last: string, most: number): string =>
      `${first} to ${last} must run forwards, for at most ${most} days.`,
    both: (day: string): string => `${day} is listed both as off and as worked.`,
    title: "Chinese holidays",
    known: (year: number): string => `The days off and working days of ${year} are known.`,
    listed: (year: number, off: number, worked: number): string =>
      `HOLIDAYS_FILE lists ${off} day(s) off and ${worked} working day(s) in ${year}.`,
    unknown: (year: number): string =>
      `The holiday notice for ${year} is not known, so "china workdays" is Monday to Friday without the days that the law gives off. It misses the longer breaks and 调休.`,
    partial: (year: number, days: string): string =>
      `HOLIDAYS_FILE covers ${year} only in part: it lacks the holidays of ${days}. Where it lists nothing, weekends and the days that the law gives off are skipped.`,
    fix: "If members need them, copy the State Council's notice into a file and name it in HOLIDAYS_FILE (docs/running.md).",
  },
  "zh-CN": {
    missing: (path: string): string => `HOLIDAYS_FILE 指定的 ${path} 不存在。`,
    atLine: (path: string, line: number, fault: string): string =>
      `HOLIDAYS_FILE（${path}）第 ${line} 行：${fault}`,
    offOrWork: "请在日期后写明“放假”或“上班”，二者选一。如果这一行与放假安排无关，请删掉。",
    rangeOrList: "连续的日期请用“至”连接，不连续的请用“、”隔开或分行写。",
    unclear: (typed: string): string =>
      `无法识别“${typed}”。请写成“2050年10月1日至7日放假”或“2050年10月8日上班”；备注请以 # 开头。`,
    noYear: (typed: string): string =>
      `“${typed}”缺少年份。请写完整日期，或在上方单独写一行年份；12 月的日期必须写完整。`,
    noSuchDay: (typed: string): string => `“${typed}”不是 2000 至 2099 年间的有效日期。`,
    wrongWeekday: (day: string, typed: string): string => `${day} 不是“${typed}”，请核对日期和年份。`,
    wrongCount: (found: number, stated: number): string => `这些日期共 ${found} 天，而不是 ${stated} 天。`,
    badRange: (first: string, last: string, most: number): string =>
      `${first} 至 ${last} 有误：结束不能早于开始，且最长 ${most} 天。`,
    both: (day: string): string => `${day} 既写了放假，又写了上班。`,
    title: "法定节假日",
    known: (year: number): string => `已有 ${year} 年的放假调休安排。`,
    listed: (year: number, off: number, worked: number): string =>
      `HOLIDAYS_FILE 中 ${year} 年放假 ${off} 天，调休上班 ${worked} 天。`,
    unknown: (year: number): string =>
      `还没有 ${year} 年的放假安排，“法定工作日”只跳过周末和法定节假日，不含连休和调休。`,
    partial: (year: number, days: string): string =>
      `HOLIDAYS_FILE 中 ${year} 年的安排不完整，缺少 ${days} 的假期。未列出的日期只跳过周末和法定节假日。`,
    fix: "如果成员需要，请把国务院办公厅的放假通知存成文件，并用 HOLIDAYS_FILE 指定（见 docs/running.md）。",
  },
  "zh-TW": {
    missing: (path: string): string => `HOLIDAYS_FILE 指定的 ${path} 不存在。`,
    atLine: (path: string, line: number, fault: string): string =>
      `HOLIDAYS_FILE（${path}）第 ${line} 行：${fault}`,
    offOrWork: "請在日期後寫明「放假」或「上班」，二者擇一。如果這一行與放假安排無關，請刪除。",
    rangeOrList: "連續的日期請用「至」連接，不連續的請用「、」隔開或分行寫。",
    unclear: (typed: string): string =>
      `無法辨識「${typed}」。請寫成「2050年10月1日至7日放假」或「2050年10月8日上班」；備註請以 # 開頭。`,
    noYear: (typed: string): string =>
      `「${typed}」缺少年份。請寫完整日期，或在上方單獨寫一行年份；12 月的日期必須寫完整。`,
    noSuchDay: (typed: string): string => `「${typed}」不是 2000 至 2099 年間的有效日期。`,
    wrongWeekday: (day: string, typed: string): string => `${day} 不是「${typed}」，請核對日期和年份。`,
    wrongCount: (found: number, stated: number): string => `這些日期共 ${found} 天，而不是 ${stated} 天。`,
    badRange: (first: string, last: string, most: number): string =>
      `${first} 至 ${last} 有誤：結束不能早於開始，且最長 ${most} 天。`,
    both: (day: string): string => `${day} 既寫了放假，又寫了上班。`,
    title: "中國大陸假日",
    known: (year: number): string => `已有 ${year} 年的放假與補班安排。`,
    listed: (year: number, off: number, worked: number): string =>
      `HOLIDAYS_FILE 中 ${year} 年放假 ${off} 天，補班 ${worked} 天。`,
    unknown: (year: number): string =>
      `還沒有 ${year} 年的放假安排，「中國大陸工作日」只略過週末和法定假日，不含連假和補班。`,
    partial: (year: number, days: string): string =>
      `HOLIDAYS_FILE 中 ${year} 年的安排不完整，缺少 ${days} 的假期。未列出的日期只略過週末和法定假日。`,
    fix: "如果成員需要，請把國務院辦公廳的放假通知存成檔案，並用 HOLIDAYS_FILE 指定（見 docs/running.md）。",
  },
});

export const FILE_ALERTS = catalogue({
  en: {
    trouble: `\`HOLIDAYS_FILE\` has changed and cannot be read, so the earlier days still hold. \`${commandLine("doctor")}\` says what to mend.`,
    over: "`HOLIDAYS_FILE` can be read again.",
  },
  "zh-CN": {
    trouble: `\`HOLIDAYS_FILE\` 改动后无法读取，目前仍沿用之前的安排。\`${commandLine("doctor")}\` 会指出哪里有误。`,
    over: "`HOLIDAYS_FILE` 已能正常读取。",
  },
  "zh-TW": {
    trouble: `\`HOLIDAYS_FILE\` 修改後無法讀取，目前仍沿用先前的安排。\`${commandLine("doctor")}\` 會指出哪裡有誤。`,
    over: "`HOLIDAYS_FILE` 已能正常讀取。",
  },
});
