import { commandLine } from "../base/command-line.js";
import { operatorCatalogue } from "../base/locale/operator.js";
import { spaced } from "./platform-names.js";

export const configTexts = operatorCatalogue({
  en: {
    unreadableFile: (path: string, reason: string): string => `${path} cannot be read: ${reason}`,
    largeFile: (path: string): string => `${path} is over 1 MiB. Shorten it.`,
    binaryFile: (path: string): string =>
      `${path} holds NUL or other bytes that are not text. Save it as plain text.`,
    unknownEncoding: (path: string): string =>
      `${path} is not UTF-8, and its encoding cannot be told for certain. Save it as UTF-8.`,
    line: (number: number, path: string): string => `Line ${number} of ${path}`,
    unclosedQuote: (where: string): string => `${where} opens a quote that is not closed. Close it.`,
    unreadableLine: (where: string, name: string): string =>
      `${where} cannot be read. Write it as ${name}=value, or start it with #.`,
    ignoredLine: (where: string): string =>
      `${where} is ignored, as it is not NAME=value. A value of several lines needs quotes, and a comment starts with #.`,
    setTwice: (where: string, name: string): string =>
      `${where} sets ${name} again, and replaces the earlier value. Remove one.`,
    moreLines: (count: number): string => `${count} more line(s) need attention.`,
    savedAsTxt: (path: string): string => `${path}.txt is not read. Rename it to ${path}.`,
    needAttention: "These settings need attention:",
    advice: `Set them in .env or in the environment, or let \`${commandLine("init")}\` ask you.`,
    fault: (name: string, message: string): string => `${name} ${message}.`,
    noToken:
      "DISCORD_TOKEN is missing. Copy it from https://discord.com/developers/applications (Bot, Reset Token). For another platform, set TELEGRAM_TOKEN, or FEISHU_APP_ID and FEISHU_APP_SECRET, or QQ_APP_ID and QQ_APP_SECRET.",
    halfAPair: (missing: string, given: string): string =>
      `${missing} is missing. Copy it from the same page of the console as ${given}, or remove that.`,
    swapped: (id: string, secret: string): string =>
      `${id} and ${secret} are swapped. Exchange their values.`,
    idAsSecret: (secret: string): string =>
      `${secret} holds an app's id. Copy the secret, which is next to it.`,
    shardTooHigh: "SHARD_IDS must all be below SHARD_COUNT: the first shard is 0.",
    twoPrompts: "SYSTEM_PROMPT and SYSTEM_PROMPT_FILE are both set. Remove one.",
    noPromptFile: (path: string): string =>
      `SYSTEM_PROMPT_FILE must name a file with text in it, and ${path} is missing or empty.`,
    misspelt: (name: string, meant: string): string => `${name} is not a setting. Did you mean ${meant}?`,
    missing: (name: string): string => `${name} is missing.`,
    unknownPlatform: (list: string, platform: string, known: string): string =>
      `${list} has an entry for "${platform}", which matches nobody. The platforms are ${known}.`,
    notAnOpenId: (list: string, platform: string, form: string): string =>
      `${list} has an entry that matches nothing on ${platform}, where bots see ids of their own and no account numbers. Send the bot /help, and copy the id that it shows: ${form}`,
    server: "server",
    group: "group",
    placesShutOut: (list: string, platform: string, servers: string, fix: string): string =>
      `${list} names nothing on ${platform}, so every ${platform} ${servers} is shut out. ${fix}`,
    membersShutOut: (platform: string, fix: string): string =>
      `ALLOWED_USERS and ALLOWED_ROLES name nobody on ${platform}, so its members are shut out. ${fix}`,
    letThemIn: (list: string, platform: string, every: string): string =>
      `Add them to ${list} as ${platform}:ID, or allow them all with ${platform}:${every}.`,
    missingModel: (provider: string, example: string): string =>
      `MODEL is missing. With MODEL_PROVIDER=${provider}, name the server's model${example}.`,
    suchAs: (example: string): string => `, such as ${example}`,
    notByTheMinute: (id: string): string =>
      `MODEL_PRICES prices ${id} by the minute, but it is billed by the token.`,
    wrongProtocol: (setting: string, provider: string): string =>
      `${setting} needs OpenAI's protocol, and ${provider} is reached through Anthropic's. Name another provider, or a name of your own with the server's other address in NAME_BASE_URL.`,
    noAddress: (address: string, protocol: string): string =>
      `${address} is missing. No address is built in for the protocol that ${protocol} asks for.`,
    noAnthropicKey: (key: string, presets: string): string =>
      `${key} is missing. Create one at https://console.anthropic.com, or set MODEL_PROVIDER to another of ${presets}.`,
    noKey: (key: string, address: string): string =>
      `${key} is missing. Create one in the provider's console, or set ${address} to a server of your own.`,
    noSearchKey: (key: string, service: string): string =>
      `${key} is missing, which WEB_SEARCH=${service} needs. Create one in the service's console, or set WEB_SEARCH=off.`,
    noSearchAddress: (address: string): string =>
      `${address} is missing. Set it to the address of your SearXNG, such as http://127.0.0.1:8080.`,
    loginInAddress: (address: string): string =>
      `${address} holds a user name or a password, which is not supported. Give the address alone.`,
    unknownProvider: (setting: string, provider: string): string =>
      `${setting} names the provider ${provider}, which is not built in. `,
    meantProvider: (name: string): string => `Did you mean ${name}? `,
    presets: (names: string): string => `Those are ${names}. `,
    ownServer: (address: string): string => `For a server of your own, set ${address}.`,
    noPrice: (id: string, name: string, rates: string): string =>
      `MODEL_PRICES has no price for ${id}, so budgets cannot count it. Check the model's name, or set MODEL_PRICES=${name}=${rates} in dollars per million tokens (MODEL_PRICES=${name}=0 for a local model).`,
    byTheMinute: (name: string): string => ` If it is billed by the minute, write ${name}=DOLLARS/min.`,
    proxiedLocally: (address: string, host: string): string =>
      `${address} is on this machine, but is asked through HTTPS_PROXY. Add ${host} to NO_PROXY.`,
    looksAnthropic: (address: string, protocol: string): string =>
      `${address} looks like an address for Anthropic's protocol. If it is, set ${protocol}=anthropic.`,
    budgetTooSmall: (name: string, least: string, id: string): string =>
      `${name} is below the ${least} that one call to ${id} reserves. Raise it, or lower MAX_OUTPUT_TOKENS.`,
  },
  "zh-CN": {
    unreadableFile: (path: string, reason: string): string => `无法读取 ${path}：${reason}`,
    largeFile: (path: string): string => `${path} 超过了 1 MiB，请删减。`,
    binaryFile: (path: string): string => `${path} 含有 NUL 或其他非文本内容，请另存为纯文本。`,
    unknownEncoding: (path: string): string => `${path} 不是 UTF-8，也无法确定是哪种编码，请另存为 UTF-8。`,
    line: (number: number, path: string): string => `${path} 第 ${number} 行`,
    unclosedQuote: (where: string): string => `${where}的引号没有闭合，请补上。`,
    unreadableLine: (where: string, name: string): string =>
      `${where}无法识别。请写成 ${name}=值，或在行首加 #。`,
    ignoredLine: (where: string): string =>
      `${where}不是“名称=值”的格式，已忽略。多行的值要加引号，注释要以 # 开头。`,
    setTwice: (where: string, name: string): string =>
      `${where}再次设置了 ${name}，覆盖了前面的值，请删掉其中一处。`,
    moreLines: (count: number): string => `另有 ${count} 行需要处理。`,
    savedAsTxt: (path: string): string => `${path}.txt 不会被读取，请重命名为 ${path}。`,
    needAttention: "以下设置需要处理：",
    advice: `请在 .env 或环境变量里设置，也可以运行 \`${commandLine("init")}\` 按提示填写。`,
    fault: (name: string, message: string): string => `${name} ${message}。`,
    noToken:
      "缺少 DISCORD_TOKEN。请到 https://discord.com/developers/applications 复制（Bot → Reset Token）。使用其他平台时，请设置 TELEGRAM_TOKEN，或 FEISHU_APP_ID 和 FEISHU_APP_SECRET，或 QQ_APP_ID 和 QQ_APP_SECRET。",
    halfAPair: (missing: string, given: string): string =>
      `缺少 ${missing}。它和 ${given} 在后台的同一个页面；不用这个平台的话，请删掉后者。`,
    swapped: (id: string, secret: string): string => `${id} 和 ${secret} 填反了，请对调。`,
    idAsSecret: (secret: string): string => `${secret} 里填的是应用的 ID，请改填它旁边的密钥。`,
    shardTooHigh: "SHARD_IDS 的每一项都必须小于 SHARD_COUNT：分片从 0 开始编号。",
    twoPrompts: "SYSTEM_PROMPT 和 SYSTEM_PROMPT_FILE 不能同时设置，请删掉一个。",
    noPromptFile: (path: string): string => `SYSTEM_PROMPT_FILE 指向的 ${path} 不存在，或者是空的。`,
    misspelt: (name: string, meant: string): string => `没有 ${name} 这项设置，是想写 ${meant} 吗？`,
    missing: (name: string): string => `缺少 ${name}。`,
    unknownPlatform: (list: string, platform: string, known: string): string =>
      `${list} 里有一项的平台是“${platform}”，不会匹配任何人。可用的平台有 ${known}。`,
    notAnOpenId: (list: string, platform: string, form: string): string =>
      `${list} 里有一项在${spaced(platform)}上不会生效：机器人看不到账号和群号，只能看到专用的 ID。请向机器人发送 /help，复制它显示的 ID：${form}`,
    server: "服务器",
    group: "群组",
    placesShutOut: (list: string, platform: string, servers: string, fix: string): string =>
      `${list} 里没有任何${spaced(platform)}的 ID，因此所有${spaced(platform)}${servers}都无法使用机器人。${fix}`,
    membersShutOut: (platform: string, fix: string): string =>
      `ALLOWED_USERS 和 ALLOWED_ROLES 里没有任何${spaced(platform)}的 ID，因此那里的成员都无法使用机器人。${fix}`,
    letThemIn: (list: string, platform: string, every: string): string =>
      `请按 ${platform}:ID 的格式加入 ${list}，或用 ${platform}:${every} 全部放行。`,
    missingModel: (provider: string, example: string): string =>
      `缺少 MODEL。MODEL_PROVIDER=${provider} 时需要填写模型名称${example}。`,
    suchAs: (example: string): string => `，例如 ${example}`,
    notByTheMinute: (id: string): string => `MODEL_PRICES 里 ${id} 的价格是按分钟写的，但它按 token 计费。`,
    wrongProtocol: (setting: string, provider: string): string =>
      `${setting} 需要 OpenAI 协议，而 ${provider} 使用的是 Anthropic 协议。请换一家服务商，或自定义一个名称，并把该服务的另一个地址填入 NAME_BASE_URL。`,
    noAddress: (address: string, protocol: string): string =>
      `缺少 ${address}。${protocol} 指定的协议没有内置地址。`,
    noAnthropicKey: (key: string, presets: string): string =>
      `缺少 ${key}。请到 https://console.anthropic.com 创建，或把 MODEL_PROVIDER 改成其他服务商：${presets}。`,
    noKey: (key: string, address: string): string =>
      `缺少 ${key}。请到服务商的控制台创建，或把 ${address} 设为你自己的服务。`,
    noSearchKey: (key: string, service: string): string =>
      `缺少 ${key}，WEB_SEARCH=${service} 需要它。请到该服务的控制台创建，或设置 WEB_SEARCH=off。`,
    noSearchAddress: (address: string): string =>
      `缺少 ${address}。请填写你的 SearXNG 的地址，例如 http://127.0.0.1:8080。`,
    loginInAddress: (address: string): string => `${address} 不能包含用户名或密码。请只填写地址。`,
    unknownProvider: (setting: string, provider: string): string =>
      `${setting} 里的 ${provider} 不是内置的服务商。`,
    meantProvider: (name: string): string => `是想写 ${name} 吗？`,
    presets: (names: string): string => `内置的有 ${names}。`,
    ownServer: (address: string): string => `如果是自建服务或中转站，请设置 ${address}。`,
    noPrice: (id: string, name: string, rates: string): string =>
      `MODEL_PRICES 里没有 ${id} 的价格，无法计算额度。请检查模型名称，或设置 MODEL_PRICES=${name}=${rates}，单位是美元/百万 token（本地模型写 MODEL_PRICES=${name}=0）。`,
    byTheMinute: (name: string): string => `如果按分钟计费，请写成 ${name}=DOLLARS/min。`,
    proxiedLocally: (address: string, host: string): string =>
      `${address} 在本机，请求却会经过 HTTPS_PROXY。请把 ${host} 加入 NO_PROXY。`,
    looksAnthropic: (address: string, protocol: string): string =>
      `${address} 看起来是 Anthropic 协议的地址。如果确实是，请设置 ${protocol}=anthropic。`,
    budgetTooSmall: (name: string, least: string, id: string): string =>
      `每次调用 ${id} 都要预留 ${least}，而 ${name} 比这还低。请调高它，或调低 MAX_OUTPUT_TOKENS。`,
  },
  "zh-TW": {
    unreadableFile: (path: string, reason: string): string => `無法讀取 ${path}：${reason}`,
    largeFile: (path: string): string => `${path} 超過了 1 MiB，請刪減。`,
    binaryFile: (path: string): string => `${path} 含有 NUL 或其他非文字內容，請另存為純文字。`,
    unknownEncoding: (path: string): string => `${path} 不是 UTF-8，也無法判斷是哪種編碼，請另存為 UTF-8。`,
    line: (number: number, path: string): string => `${path} 第 ${number} 行`,
    unclosedQuote: (where: string): string => `${where}的引號沒有閉合，請補上。`,
    unreadableLine: (where: string, name: string): string =>
      `${where}無法辨識。請寫成 ${name}=值，或在行首加 #。`,
    ignoredLine: (where: string): string =>
      `${where}不是「名稱=值」的格式，已忽略。多行的值要加引號，註解要以 # 開頭。`,
    setTwice: (where: string, name: string): string =>
      `${where}再次設定了 ${name}，覆蓋了前面的值，請刪掉其中一處。`,
    moreLines: (count: number): string => `另有 ${count} 行需要處理。`,
    savedAsTxt: (path: string): string => `${path}.txt 不會被讀取，請重新命名為 ${path}。`,
    needAttention: "以下設定需要處理：",
    advice: `請在 .env 或環境變數裡設定，也可以執行 \`${commandLine("init")}\` 依提示填寫。`,
    fault: (name: string, message: string): string => `${name} ${message}。`,
    noToken:
      "缺少 DISCORD_TOKEN。請到 https://discord.com/developers/applications 複製（Bot → Reset Token）。使用其他平台時，請設定 TELEGRAM_TOKEN，或 FEISHU_APP_ID 和 FEISHU_APP_SECRET，或 QQ_APP_ID 和 QQ_APP_SECRET。",
    halfAPair: (missing: string, given: string): string =>
      `缺少 ${missing}。它和 ${given} 在後台的同一個頁面；不用這個平台的話，請刪掉後者。`,
    swapped: (id: string, secret: string): string => `${id} 和 ${secret} 填反了，請對調。`,
    idAsSecret: (secret: string): string => `${secret} 裡填的是應用程式的 ID，請改填它旁邊的金鑰。`,
    shardTooHigh: "SHARD_IDS 的每一項都必須小於 SHARD_COUNT：分片從 0 開始編號。",
    twoPrompts: "SYSTEM_PROMPT 和 SYSTEM_PROMPT_FILE 不能同時設定，請刪掉一個。",
    noPromptFile: (path: string): string => `SYSTEM_PROMPT_FILE 指向的 ${path} 不存在，或者是空的。`,
    misspelt: (name: string, meant: string): string => `沒有 ${name} 這項設定，是想寫 ${meant} 嗎？`,
    missing: (name: string): string => `缺少 ${name}。`,
    unknownPlatform: (list: string, platform: string, known: string): string =>
      `${list} 裡有一項的平台是「${platform}」，不會對應到任何人。可用的平台有 ${known}。`,
    notAnOpenId: (list: string, platform: string, form: string): string =>
      `${list} 裡有一項在${spaced(platform)}上不會生效：機器人看不到帳號和群組號碼，只看得到專用的 ID。請傳送 /help 給機器人，複製它顯示的 ID：${form}`,
    server: "伺服器",
    group: "群組",
    placesShutOut: (list: string, platform: string, servers: string, fix: string): string =>
      `${list} 裡沒有任何${spaced(platform)}的 ID，因此所有${spaced(platform)}${servers}都無法使用機器人。${fix}`,
    membersShutOut: (platform: string, fix: string): string =>
      `ALLOWED_USERS 和 ALLOWED_ROLES 裡沒有任何${spaced(platform)}的 ID，因此那裡的成員都無法使用機器人。${fix}`,
    letThemIn: (list: string, platform: string, every: string): string =>
      `請按 ${platform}:ID 的格式加入 ${list}，或用 ${platform}:${every} 全部放行。`,
    missingModel: (provider: string, example: string): string =>
      `缺少 MODEL。MODEL_PROVIDER=${provider} 時需要填寫模型名稱${example}。`,
    suchAs: (example: string): string => `，例如 ${example}`,
    notByTheMinute: (id: string): string => `MODEL_PRICES 裡 ${id} 的價格是按分鐘寫的，但它按 token 計費。`,
    wrongProtocol: (setting: string, provider: string): string =>
      `${setting} 需要 OpenAI 協定，而 ${provider} 使用的是 Anthropic 協定。請換一家供應商，或自訂一個名稱，並把該服務的另一個網址填入 NAME_BASE_URL。`,
    noAddress: (address: string, protocol: string): string =>
      `缺少 ${address}。${protocol} 指定的協定沒有內建網址。`,
    noAnthropicKey: (key: string, presets: string): string =>
      `缺少 ${key}。請到 https://console.anthropic.com 建立，或把 MODEL_PROVIDER 改成其他供應商：${presets}。`,
    noKey: (key: string, address: string): string =>
      `缺少 ${key}。請到供應商的主控台建立，或把 ${address} 設為你自己的服務。`,
    noSearchKey: (key: string, service: string): string =>
      `缺少 ${key}，WEB_SEARCH=${service} 需要它。請到該服務的主控台建立，或設定 WEB_SEARCH=off。`,
    noSearchAddress: (address: string): string =>
      `缺少 ${address}。請填寫你的 SearXNG 的網址，例如 http://127.0.0.1:8080。`,
    loginInAddress: (address: string): string => `${address} 不能包含使用者名稱或密碼。請只填寫網址。`,
    unknownProvider: (setting: string, provider: string): string =>
      `${setting} 裡的 ${provider} 不是內建的供應商。`,
    meantProvider: (name: string): string => `是想寫 ${name} 嗎？`,
    presets: (names: string): string => `內建的有 ${names}。`,
    ownServer: (address: string): string => `如果是自建服務或中繼站，請設定 ${address}。`,
    noPrice: (id: string, name: string, rates: string): string =>
      `MODEL_PRICES 裡沒有 ${id} 的價格，無法計算額度。請檢查模型名稱，或設定 MODEL_PRICES=${name}=${rates}，單位是美元/百萬 token（本機模型寫 MODEL_PRICES=${name}=0）。`,
    byTheMinute: (name: string): string => `如果按分鐘計費，請寫成 ${name}=DOLLARS/min。`,
    proxiedLocally: (address: string, host: string): string =>
      `${address} 在本機，請求卻會經過 HTTPS_PROXY。請把 ${host} 加入 NO_PROXY。`,
    looksAnthropic: (address: string, protocol: string): string =>
      `${address} 看起來是 Anthropic 協定的網址。如果確實是，請設定 ${protocol}=anthropic。`,
    budgetTooSmall: (name: string, least: string, id: string): string =>
      `每次呼叫 ${id} 都要預留 ${least}，而 ${name} 比這還低。請調高它，或調低 MAX_OUTPUT_TOKENS。`,
  },
});
