import { describe, expect, it } from "vitest";
import { knownPlaces } from "../../../src/base/time/cities.js";
import { resolveTimeZone, suggestTimeZones } from "../../../src/base/time/zones.js";

describe("resolveTimeZone", () => {
  it.each([
    [
      "Asia/Shanghai",
      ["asia/SHANGHAI", "北京", "北京市", "北京时间", " Beijing time ", "中國標準時間", "xian"],
    ],
    [
      "America/New_York",
      ["纽约", "紐約", "New York City", "america/new york", "EST", "Eastern Standard Time"],
    ],
    ["Asia/Taipei", ["台北", "臺北", "台灣時間"]],
    ["Etc/GMT-8", ["UTC+8", "gmt +08:00", "ＵＴＣ＋８", "+0800", "东八区"]],
    ["Etc/GMT+5", ["UTC-5", "西五區", "Etc/GMT+5"]],
    ["Asia/Kolkata", ["Asia/Kolkata", "UTC+5:30", "India", "印度"]],
    ["America/Sao_Paulo", ["São Paulo", "圣保罗", "聖保羅"]],
    ["Europe/London", ["BST", "英国"]],
    ["UTC", ["utc", "GMT", "Etc/UTC", "UTC+0"]],
    [undefined, ["", "CST", "Australia", "Mars/Olympus", "UTC+15", "UTC+8:07", "火星", "constructor"]],
  ])("finds %s", (zone, names) => {
    expect(names.map(resolveTimeZone)).toEqual(names.map(() => zone));
  });

  it("leads every known name to a real zone", () => {
    for (const { zone, names } of knownPlaces()) {
      expect([zone, ...names].map(resolveTimeZone)).toEqual([zone, ...names].map(() => zone));
    }
  });
});

describe("suggestTimeZones", () => {
  it("offers common zones when nothing is typed", () => {
    const choices = suggestTimeZones("", "zh-TW");
    expect(choices).toHaveLength(25);
    expect(choices).toContainEqual({ label: "紐約 (America/New_York)", value: "America/New_York" });
  });

  it.each([
    ["纽", "纽约 (America/New_York)"],
    ["shang", "上海 (Asia/Shanghai)"],
    ["utc+8", "UTC+8 (Etc/GMT-8)"],
    ["europe/osl", "Oslo (Europe/Oslo)"],
  ])("completes %s", (typed, label) => {
    expect(suggestTimeZones(typed, "zh-CN")[0]?.label).toBe(label);
  });

  it("offers at most 25 distinct values, each of which resolves", () => {
    const values = suggestTimeZones("a", "en").map(({ value }) => value);
    expect(new Set(values).size).toBe(25);
    expect(values.map(resolveTimeZone)).toEqual(values);
    expect(suggestTimeZones("zzzz", "en")).toEqual([]);
  });
});
