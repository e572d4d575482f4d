import { expect, it } from "vitest";
import { isRemark } from "../../src/agent/remark.js";

it.each([
  "",
  "Let me check.",
  "Sure! I'll look up the weather in Beijing for you, and then set the reminder for tomorrow morning.",
  "Good question. Checking the forecast for the weekend now…",
  "One moment, please.",
  "我来查一下。",
  "好的，我先帮你查一下北京今天的天气，然后再根据天气情况设置明天早上八点的提醒，请稍等。",
  "沒問題，讓我搜尋一下知識庫裡有沒有相關的說明。",
  "Voy a comprobarlo.",
])("is a remark: %s", (text) => expect(isRemark(text)).toBe(true));

it.each([
  "换护照要带身份证、旧护照和一张照片，到出入境大厅办理，七个工作日可取。",
  "護照到期前六個月可以換發，我來幫你設個提醒。",
  "好的，法国的首都是巴黎。",
  "让我说明一下：先在网上预约，再带证件去现场。",
  "1. 网上预约\n2. 现场拍照\n3. 缴费",
  "Bring your old passport and a photo. I'll set the reminder now.",
  "The capital of Australia is Canberra.",
  "パスポートの更新には写真と戸籍謄本が必要です。",
])("is an answer: %s", (text) => expect(isRemark(text)).toBe(false));
