import { ToolError } from "../../base/errors.js";
import type { Day } from "../../base/time/days.js";
import { dayOfLunar, dayOfTerm } from "../../base/time/lunar.js";

interface Festival {
  /** Simplified Chinese first. */
  names: string[];
  /** The `repeat` that keeps to it. A solar term has none. */
  repeat: "lunar yearly" | "yearly" | undefined;
  /** For a lunar festival, the year is the lunar one. */
  dayIn(year: number): Day;
}

const LUNAR: [month: number, day: number, names: string][] = [
  [1, 1, "春节/春節/过年/過年/农历新年/農曆新年/大年初一/Spring/Chinese New Year/Lunar New Year"],
  [1, 15, "元宵节/元宵節/上元/Lantern"],
  [2, 2, "龙抬头/龍抬頭/龙头节/龍頭節"],
  [3, 3, "上巳节/上巳節"],
  [5, 5, "端午节/端午節/端阳/端陽/Dragon Boat/Duanwu"],
  [7, 7, "七夕/Qixi/Chinese Valentine's"],
  [7, 15, "中元节/中元節/Ghost/Hungry Ghost"],
  [8, 15, "中秋节/中秋節/Mid-Autumn/Moon"],
  [9, 9, "重阳节/重陽節/Double Ninth/Chongyang"],
  [12, 8, "腊八节/臘八節/Laba"],
  [12, 23, "北方小年/小年"],
  [12, 24, "南方小年"],
  [12, 30, "除夕/大年三十/年三十/大年夜/Chinese New Year's Eve/Lunar New Year's Eve"],
];

const WESTERN: [date: string, names: string][] = [
  ["01-01", "元旦/New Year's"],
  ["03-08", "妇女节/婦女節/Women's"],
  ["03-12", "植树节/植樹節/Arbor"],
  ["05-01", "劳动节/勞動節/五一/Labour/Labor/May"],
  ["05-04", "青年节/青年節/Youth"],
  ["06-01", "儿童节/兒童節/六一/Children's"],
  ["09-10", "教师节/教師節/Teachers'"],
  ["10-01", "国庆节/國慶節/十一/National"],
];

const TERMS = `小寒, 大寒, 立春/Start of Spring, 雨水, 惊蛰/驚蟄, 春分/Spring Equinox, 清明/Qingming/Tomb Sweeping,
  谷雨/穀雨, 立夏, 小满/小滿, 芒种/芒種, 夏至/Summer Solstice, 小暑, 大暑, 立秋, 处暑/處暑, 白露,
  秋分/Autumn Equinox, 寒露, 霜降, 立冬, 小雪, 大雪, 冬至/Winter Solstice/Dongzhi`;

/** Festivals by the moon, mainland China's by the Western calendar, and the 24 solar terms. */
export const FESTIVALS: readonly Festival[] = [
  ...LUNAR.map(
    ([month, day, names]): Festival => ({
      names: names.split("/"),
      repeat: "lunar yearly",
      dayIn: (year) => dayOfLunar({ year, month, isLeap: false, day }),
    }),
  ),
  ...WESTERN.map(
    ([date, names]): Festival => ({
      names: names.split("/"),
      repeat: "yearly",
      dayIn: (year) => `${year}-${date}`,
    }),
  ),
  ...TERMS.split(",").map((entry): Festival => {
    const [name = "", ...others] = entry.trim().split("/");
    return { names: [name, ...others], repeat: undefined, dayIn: (year) => dayOfTerm(year, name) };
  }),
];

function keyOf(name: string): string {
  return name.toLowerCase().replace(/\b(the|festival|day)\b|[节節]$|\P{L}/gu, "");
}

export function festivalNamed(name: string): Festival {
  const festival = FESTIVALS.find(({ names }) => names.some((other) => keyOf(other) === keyOf(name)));
  if (festival) return festival;
  const known = FESTIVALS.map(({ names }) => names[0]).join(" ");
  throw new ToolError(`That name is not known. Give a lunar date, or one of: ${known}.`);
}
