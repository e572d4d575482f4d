import { describe, expect, it } from "vitest";
import { hasNoWords, isWrittenIn, languageOf, localeFor } from "../../../src/base/locale/detect.js";

it.each([
  ["上海天气怎样？", "en", "zh-CN"],
  ["台北天氣怎麼樣？", "zh-CN", "zh-TW"],
  ["你好", "zh-TW", "zh-TW"],
  ["What does 你好 mean?", "zh-CN", "en"],
  ["帮我看看 ```const one = two + three + four + five + six```", "en", "zh-CN"],
  ["1 + 1 https://example.com", "zh-CN", undefined],
  ["今日はいい天気ですね", undefined, "en"],
] as const)("takes %s, from a client in %s, for %s", (text, hint, expected) => {
  const language = languageOf(text);
  expect(language && localeFor(language, hint)).toBe(expected);
});

const NODE_TRACE = `TypeError: Cannot read properties of undefined (reading 'map')
    at render (/app/src/list.js:12:18)
    at async Promise.all (index 0)`;
const PYTHON_TRACE = `Traceback (most recent call last):
  File "main.py", line 3, in <module>
    import requests
ModuleNotFoundError: No module named 'requests'`;
const NPM_LOG = `npm ERR! code ERESOLVE
npm ERR! Fix the upstream dependency conflict, or retry
npm ERR! this command with --force, or --legacy-peer-deps`;
const CHINESE_LOG = `2031-01-10 12:00:01 ERROR 数据库连接失败，请稍后重试
2031-01-10 12:00:02 WARN 正在重新连接`;
const CODE = `for (let i = 0; i < items.length; i++) {
  // this is the total of the prices
  total += items[i].price;
}`;
const LETTER = "Dear tenant, I am writing to tell you that the rent is due. Please pay it by Friday.";
const NOTICE = "各位住户：本周六上午停水，请提前做好准备。";

const CASES = {
  "zh-CN": [
    "npm install 报错 ERESOLVE unable to resolve dependency tree",
    "git push 失败 rejected because the remote contains work that you do not have",
    "docker compose up -d --build 之后没反应",
    "Error: listen EADDRINUSE: address already in use :::3000 怎么办",
    "启动时提示 The system cannot find the path specified",
    "Permission denied (publickey) 求解决办法",
    `这是什么问题\n${NODE_TRACE}`,
    `${PYTHON_TRACE}\n咋办`,
    `装不上依赖\n${NPM_LOG}`,
    `${NPM_LOG.concat("\n").repeat(200)}为什么会这样`,
    `${CODE}\n优化一下这段`,
    `总结一下\n${LETTER}`,
    `${LETTER}\n帮我回复`,
    `房东给我发了这个\n${LETTER}`,
    "How are you doing today 是什么意思",
    "“I don't know what you mean” 怎么翻译",
    "翻译：What do you want me to do?",
    "他说 I will be right back 然后就没回来",
    "The Lord of the Rings 好看吗",
    "git rebase 和 git merge 的区别",
    "Hi 请问 how to reset password",
    "Let It Go 歌词",
    "为什么啊(ノಠ益ಠ)ノ彡",
    "React vs Vue 哪个好",
    "for 循环",
    "this 指向问题",
    "看这个https://example.com/how-to-do-this-and-that",
    "> I think we should ship it today\n我觉得不行",
    "ok 没问题",
    "@Alice 谢谢",
    "ありがとう 是什么意思",
    "鸡蛋饼",
  ],
  "zh-TW": [
    "npm install 出現錯誤 ERESOLVE unable to resolve dependency tree",
    `請問這是什麼問題\n${PYTHON_TRACE}`,
    "「Break a leg」是什麼意思",
    "「这个软件很好用」這句話對嗎",
    "雞蛋餅",
    "妳好",
    "好喔ㄏㄏㄏ謝啦",
  ],
  zh: ["你好", "好的", "明天早上八九成下雨", "台北好吃的", "皇后", "哈哈哈", "Python 教程", "嗯"],
  en: [
    "What time is it?",
    "weather in Paris",
    "tell me a joke",
    "why?? it worked yesterday",
    "git is confusing, how do I undo a commit?",
    "I get an error when I run it",
    "Is the server unavailable?",
    `Why does this happen?\n${CHINESE_LOG}`,
    `${NODE_TRACE}\nany idea how to fix it?`,
    "What does 你吃饭了吗 mean?",
    "What does 这是什么意思 mean",
    "How do you pronounce 谢谢你的帮助",
    "Translate 这是什么意思",
    "please translate: 我不知道怎么办",
    `Summarize this\n${NOTICE}`,
    `${NOTICE}\nWhat does this mean?`,
    `I got this from my landlord, what should I do?\n${NOTICE}`,
    "My friend said 你吃饭了吗",
    'Is "我很喜欢你的衣服" polite?',
    "加油 means good luck, right?",
    "what's 内卷",
    "Could you fix the error in this code",
    "Send 你好吗 to Bob",
    "I love 麻婆豆腐",
    "My name is 李明",
    "Best 火锅 in Chengdu?",
    "Happy birthday 小明",
    "Have you read 《三体》?",
    "@老王 are you coming tonight?",
  ],
  other: ["今日はいい天気ですね", "안녕하세요", "Bonjour, comment allez-vous?", "Привет, как дела?"],
  none: [
    ...["", "？", "?", "。。。", "666", "2333", "+1", "3*4=12", "👍", "😂😂", "<:pepe:123456>", ":smile:"],
    ...["ok", "OK!", "ｏｋ", "lol", "hhhh", "thanks", "thank you", "yes please", "good night", "thanks 老王"],
    ...["¯\\_(ツ)_/¯", "(╯°□°）╯︵ ┻━┻", "T_T", "[sticker: 😭]", "[Unsupported content: dice]", "@老王"],
    ...["https://example.com/what-is-this", "https://example.com/a 👀", "mei@example.com", "IMG_2031.png"],
    ...[
      "C:\\Program Files\\nodejs",
      "iPhone 15 Pro Max",
      "npm install",
      "$ make it so",
      "git checkout -b my-fix",
    ],
    "Permission denied",
    "Process finished with exit code 1",
    "(ノಠ益ಠ)ノ彡┻━┻",
    "Something went wrong. Please try again later.",
    "[ERROR] we lost the connection when the server went away",
    "bash: foo: command not found",
    '{ "message": "you are not allowed to do this" }',
    "SELECT name FROM users WHERE id IN (1, 2)",
    "```\nthis is a block of text\n```",
    ...[NODE_TRACE, PYTHON_TRACE, NPM_LOG, CHINESE_LOG, CODE],
  ],
};

describe.each(Object.entries(CASES))("a message's own words show %s", (language, texts) => {
  it.each(texts.map((text) => [text.slice(0, 70), text]))("in %j", (_name, text) => {
    expect(languageOf(text) ?? "none").toBe(language);
  });
});

it.each([
  ["See you at eight", ["en"]],
  ["thanks!", ["en"]],
  ["今晚八点见 `npm test` https://example.com", ["zh-CN"]],
  ["用 Docker 部署這個", ["zh-TW"]],
  ["你好", ["zh-CN", "zh-TW"]],
  ["What does 你好 mean?", []],
  ["他说 I will be right back 然后就没回来", []],
  ["“今晚八点见”", []],
  ["Hola amigos, buenas noches", []],
  ["今日はいい天気ですね", []],
] as const)("%s needs no translation into %j", (text, locales) => {
  expect((["en", "zh-CN", "zh-TW"] as const).filter((locale) => isWrittenIn(text, locale))).toEqual(locales);
  expect(hasNoWords(text)).toBe(false);
});

it.each(["👍", "666", "？", "https://example.com/a", "<@123> <:pepe:1>", "```js\nrun()\n```"])(
  "%j has no words",
  (text) => expect(hasNoWords(text)).toBe(true),
);
