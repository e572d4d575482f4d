import traditionalToSimplified from "opencc-js/dict/TSCharacters";

export type Script = "zh-CN" | "zh-TW";

/** These have a counterpart in the other script, yet both use them: 皇后, 公里, 台北, 乾隆. */
const IN_BOTH =
  "丑云仆伙余佛佣俊修僵克冢冬准凌凶出划刮制千升卜占即卷只台吁吃合吊同后向呆周咨咸咽哄唇喂噪回困奸姜娘家尸局岩岳峰巨布帘席干并" +
  "幸床庵弦彩征御志念恤愈戚扇才扎扑托扣折抬抵拐拼挨挽捆捍搜教斗旋旗既昆晒暗曲札朱朴杆杠杯杰松板查栗核梁棋欲污沈沾泄泛注涌" +
  "游溪溯漓灶狸玩症痴皂真矩私秋秘筑粽糊糖系累群肴胄胡腌致舍芸苔苧范蒙蓑蔑虱表谷辟逾郁酸采里雇雕霉面飧乾吒夥徵捱摺";

const scripts = new Map<string, Script>([["妳", "zh-TW"]]);
for (const pair of traditionalToSimplified.split("|")) {
  const [traditional = "", simplified = ""] = pair.split(" ");
  if (traditional !== simplified) scripts.set(traditional, "zh-TW").set(simplified, "zh-CN");
}
for (const character of IN_BOTH) scripts.delete(character);

/** Undefined where the characters do not show it, as in 你好. */
export function scriptOf(text: string): Script | undefined {
  let lean = 0;
  for (const character of text) {
    const script = scripts.get(character);
    if (script) lean += script === "zh-TW" ? 1 : -1;
  }
  if (lean === 0) return undefined;
  return lean > 0 ? "zh-TW" : "zh-CN";
}
