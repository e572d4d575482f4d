import { commandLine } from "../../base/command-line.js";
import { operatorCatalogue } from "../../base/locale/operator.js";

export const sourceTexts = operatorCatalogue({
  en: {
    badAddress:
      "Give an address that starts with https:// or http://, with %20 for a space. A repository is https://host/name.git, not SSH, and its token is best given with --token-env.",
    tokenInQuery:
      "This address holds a token, which members would see in links. Give it without, and the token with --token-env.",
    repeatsPath: (pattern: string): string =>
      `A pattern starts inside the source, so leave out the source's own path: ${pattern}`,
    idleExclude: (pattern: string): string =>
      `Warning: --exclude ${pattern} matches no document in this folder.`,
    undoesScope: (scoped: string, path: string): string =>
      `This would open all of ${scoped} to every place, such as ${path}. Leave those documents out with --exclude, give --only, or remove ${scoped}.`,
    alsoOpen: (scoped: string, open: string, count: number, path: string): string =>
      `Warning: ${count} document(s) of ${scoped}, such as ${path}, are found in every place, because ${open} has them too. To keep them back, add ${open} again with --exclude.`,
    keptAsBefore: "Its earlier token and branch are kept.",
    noFolder: (path: string): string =>
      `There is no folder at ${path}. A site's address starts with https://.`,
    isAFile: (path: string): string => `${path} is a file. Name its folder, and the file with --include.`,
    insideFolder: (path: string): string =>
      `${path} is inside KNOWLEDGE_DIR, so it is already read as a part of that. Move it out, then add it.`,
    badName: (most: number): string => `--name must have 1 to ${most} characters.`,
    nameTaken: (name: string): string =>
      `Another source is already named ${name}. Choose another name, or remove that one first.`,
    whichOne: (names: string): string =>
      `Several sources have this address: ${names}. Say which with --name.`,
    tooMany: (most: number): string => `There can be at most ${most} sources. Remove one first.`,
    notGit: "--branch is for a git address, which ends in .git.",
    badPatterns: (most: number, length: number): string =>
      `Give at most ${most} patterns, of up to ${length} characters each.`,
    negated:
      'A pattern cannot start with "!". Use --include for what to read, and --exclude for what to leave out.',
    badLinkBase:
      "--link-base must be an http or https address without a login. It may hold one of {path}, {slug} and {path:FOLDER}.",
    badScope:
      "--only takes ids with commas, such as discord:123456789012345678,telegram:-1001234567890, or the word all.",
    noVariable:
      "--token-env is for a site or repository, and takes the name of a variable that is set in the environment or .env.",
    reading: (name: string): string => `Reading ${name}`,
    interrupted: "Interrupted. The source is kept, and the bot will finish reading it.",
    synced: (name: string, documents: number, changed: number, removed: number): string =>
      `${name}: ${documents} document(s), ${changed} new or changed, ${removed} removed.`,
    skipped: (file: string, reason: string): string => `Skipped ${file}: ${reason}.`,
    moreSkipped: (count: number): string =>
      `${count} more were skipped. This names the first 50: ${commandLine("knowledge list --json")}`,
    failed: (name: string, why: string): string => `The sync of ${name} failed: ${why}.`,
    takenOver: (name: string): string => `${name} was removed meanwhile, or another sync has taken over.`,
    notAdded: "Nothing was added.",
    usedIn: (scope: string): string => `Used in: ${scope}`,
    everywhere: "every place that the bot serves",
    followed: (name: string, scope: string): string => `${name} is read as it changes. Used in: ${scope}`,
    nothingToSync:
      "There is nothing to fetch. KNOWLEDGE_DIR is read as it changes, and an attached file when it is attached again.",
    removed: (name: string): string => `Removed ${name}.`,
    liveStays: (path: string): string =>
      `KNOWLEDGE_DIR is read for as long as it exists. Move ${path} away, or set KNOWLEDGE_DIR to another folder.`,
    unknown: `No single source has that name or id; a manager's goes by its id. To see them, run: ${commandLine("knowledge list")}`,
    none: `There are no sources yet. To add one, run: ${commandLine("knowledge add https://…")}`,
    ofManager: (server: string, id: string): string => `Added by a manager of ${server}. Id: ${id}`,
    count: (documents: number, skipped: number): string => `${documents} document(s), ${skipped} skipped.`,
    syncedAt: (time: string): string => `Synced ${time}.`,
    isLive: "Read as it changes.",
    pending: "A sync is under way, or waits for the bot.",
    offer:
      "The address of your community's docs site or git repository, for the bot to answer from. Enter skips this.",
    addLater: `The settings are saved. To try the source again, run: ${commandLine("knowledge add https://…")}`,
  },
  "zh-CN": {
    badAddress:
      "地址要以 https:// 或 http:// 开头，空格请写成 %20。仓库请写成 https://host/name.git，不支持 SSH；令牌最好用 --token-env 提供。",
    tokenInQuery: "这个地址里带有令牌，成员会在链接里看到它。请去掉令牌，改用 --token-env 提供。",
    repeatsPath: (pattern: string): string =>
      `匹配规则从来源内部算起，请去掉来源本身的路径，写成：${pattern}`,
    idleExclude: (pattern: string): string => `注意：--exclude ${pattern} 没有匹配到这个文件夹里的任何文档。`,
    undoesScope: (scoped: string, path: string): string =>
      `这会让 ${scoped} 的全部文档（如 ${path}）在所有地方都能搜到。请用 --exclude 排除它们、加上 --only，或先删除 ${scoped}。`,
    alsoOpen: (scoped: string, open: string, count: number, path: string): string =>
      `注意：${scoped} 有 ${count} 篇文档（如 ${path}）也在 ${open} 里，因此在所有地方都能搜到。如果不想公开，请加上 --exclude 重新添加 ${open}。`,
    keptAsBefore: "原来的令牌和分支保持不变。",
    noFolder: (path: string): string => `文件夹 ${path} 不存在。网站地址要以 https:// 开头。`,
    isAFile: (path: string): string =>
      `${path} 是一个文件。请填写它所在的文件夹，再用 --include 指定文件名。`,
    insideFolder: (path: string): string =>
      `${path} 在 KNOWLEDGE_DIR 里面，已经随它一起读取。请先移出来再添加。`,
    badName: (most: number): string => `--name 的长度必须是 1 到 ${most} 个字符。`,
    nameTaken: (name: string): string => `已经有一个来源叫 ${name}。请换个名称，或先删除那个来源。`,
    whichOne: (names: string): string => `有多个来源使用这个地址：${names}。请用 --name 指定一个。`,
    tooMany: (most: number): string => `来源最多 ${most} 个，请先删除一个。`,
    notGit: "--branch 只能用于以 .git 结尾的仓库地址。",
    badPatterns: (most: number, length: number): string =>
      `匹配规则最多 ${most} 条，每条不超过 ${length} 个字符。`,
    negated: "匹配规则不能以“!”开头。要读取的请用 --include，要排除的请用 --exclude。",
    badLinkBase:
      "--link-base 必须是不含登录信息的 http 或 https 地址，其中可以有一个 {path}、{slug} 或 {path:文件夹}。",
    badScope:
      "--only 要填用逗号分隔的 ID，例如 discord:123456789012345678,telegram:-1001234567890，或填 all。",
    noVariable: "--token-env 只能用于网站或仓库，并且要填一个已在环境变量或 .env 里设置的变量名。",
    reading: (name: string): string => `正在读取 ${name}`,
    interrupted: "已中断。来源已保留，机器人会接着读完。",
    synced: (name: string, documents: number, changed: number, removed: number): string =>
      `${name}：共 ${documents} 篇文档，新增或更新 ${changed} 篇，删除 ${removed} 篇。`,
    skipped: (file: string, reason: string): string => `已跳过 ${file}：${reason}。`,
    moreSkipped: (count: number): string =>
      `另有 ${count} 个被跳过。查看前 50 个：${commandLine("knowledge list --json")}`,
    failed: (name: string, why: string): string => `${name} 同步失败：${why}。`,
    takenOver: (name: string): string => `${name} 已被删除，或已由另一次同步接手。`,
    notAdded: "没有添加任何内容。",
    usedIn: (scope: string): string => `使用范围：${scope}`,
    everywhere: "机器人服务的所有地方",
    followed: (name: string, scope: string): string => `${name} 一有变动就会重新读取。使用范围：${scope}`,
    nothingToSync: "没有需要获取的内容。KNOWLEDGE_DIR 一有变动就会读取，聊天中上传的文件则在重新上传时更新。",
    removed: (name: string): string => `已删除 ${name}。`,
    liveStays: (path: string): string =>
      `只要 KNOWLEDGE_DIR 存在就会被读取。请移走 ${path}，或把 KNOWLEDGE_DIR 改为别的文件夹。`,
    unknown: `找不到唯一对应这个名称或 ID 的来源；管理员添加的来源要用 ID 指定。查看列表：${commandLine("knowledge list")}`,
    none: `还没有任何来源。要添加，请运行：${commandLine("knowledge add https://…")}`,
    ofManager: (server: string, id: string): string => `由 ${server} 的管理员添加。ID：${id}`,
    count: (documents: number, skipped: number): string => `${documents} 篇文档，跳过 ${skipped} 个。`,
    syncedAt: (time: string): string => `同步于 ${time}。`,
    isLive: "有变动即读取。",
    pending: "同步正在进行，或在等待机器人执行。",
    offer: "社区文档网站或 git 仓库的地址，机器人会据此回答问题。按回车跳过。",
    addLater: `设置已保存。要重新添加来源，请运行：${commandLine("knowledge add https://…")}`,
  },
  "zh-TW": {
    badAddress:
      "網址要以 https:// 或 http:// 開頭，空格請寫成 %20。儲存庫請寫成 https://host/name.git，不支援 SSH；權杖最好用 --token-env 提供。",
    tokenInQuery: "這個網址裡帶有權杖，成員會在連結裡看到它。請去掉權杖，改用 --token-env 提供。",
    repeatsPath: (pattern: string): string =>
      `比對規則從來源內部算起，請去掉來源本身的路徑，寫成：${pattern}`,
    idleExclude: (pattern: string): string => `注意：這個資料夾裡沒有任何文件符合 --exclude ${pattern}。`,
    undoesScope: (scoped: string, path: string): string =>
      `這會讓 ${scoped} 的全部文件（如 ${path}）在所有地方都搜尋得到。請用 --exclude 排除它們、加上 --only，或先移除 ${scoped}。`,
    alsoOpen: (scoped: string, open: string, count: number, path: string): string =>
      `注意：${scoped} 有 ${count} 篇文件（如 ${path}）也在 ${open} 裡，因此在所有地方都搜尋得到。如果不想公開，請加上 --exclude 重新新增 ${open}。`,
    keptAsBefore: "原本的權杖和分支維持不變。",
    noFolder: (path: string): string => `資料夾 ${path} 不存在。網站的網址要以 https:// 開頭。`,
    isAFile: (path: string): string => `${path} 是一個檔案。請填寫它所在的資料夾，再用 --include 指定檔名。`,
    insideFolder: (path: string): string =>
      `${path} 在 KNOWLEDGE_DIR 裡面，已經隨它一起讀取。請先移出來再新增。`,
    badName: (most: number): string => `--name 的長度必須是 1 到 ${most} 個字元。`,
    nameTaken: (name: string): string => `已經有一個來源叫 ${name}。請換個名稱，或先移除那個來源。`,
    whichOne: (names: string): string => `有多個來源使用這個網址：${names}。請用 --name 指定一個。`,
    tooMany: (most: number): string => `來源最多 ${most} 個，請先移除一個。`,
    notGit: "--branch 只能用於以 .git 結尾的儲存庫網址。",
    badPatterns: (most: number, length: number): string =>
      `比對規則最多 ${most} 條，每條不超過 ${length} 個字元。`,
    negated: "比對規則不能以「!」開頭。要讀取的請用 --include，要排除的請用 --exclude。",
    badLinkBase:
      "--link-base 必須是不含登入資訊的 http 或 https 網址，其中可以有一個 {path}、{slug} 或 {path:資料夾}。",
    badScope:
      "--only 要填以逗號分隔的 ID，例如 discord:123456789012345678,telegram:-1001234567890，或填 all。",
    noVariable: "--token-env 只能用於網站或儲存庫，並且要填一個已在環境變數或 .env 裡設定的變數名稱。",
    reading: (name: string): string => `正在讀取 ${name}`,
    interrupted: "已中斷。來源已保留，機器人會接著讀完。",
    synced: (name: string, documents: number, changed: number, removed: number): string =>
      `${name}：共 ${documents} 篇文件，新增或更新 ${changed} 篇，移除 ${removed} 篇。`,
    skipped: (file: string, reason: string): string => `已略過 ${file}：${reason}。`,
    moreSkipped: (count: number): string =>
      `另有 ${count} 個被略過。檢視前 50 個：${commandLine("knowledge list --json")}`,
    failed: (name: string, why: string): string => `${name} 同步失敗：${why}。`,
    takenOver: (name: string): string => `${name} 已被移除，或已由另一次同步接手。`,
    notAdded: "沒有新增任何內容。",
    usedIn: (scope: string): string => `使用範圍：${scope}`,
    everywhere: "機器人服務的所有地方",
    followed: (name: string, scope: string): string => `${name} 一有變動就會重新讀取。使用範圍：${scope}`,
    nothingToSync: "沒有需要取得的內容。KNOWLEDGE_DIR 一有變動就會讀取，聊天中上傳的檔案則在重新上傳時更新。",
    removed: (name: string): string => `已移除 ${name}。`,
    liveStays: (path: string): string =>
      `只要 KNOWLEDGE_DIR 存在就會被讀取。請移走 ${path}，或把 KNOWLEDGE_DIR 改為別的資料夾。`,
    unknown: `找不到唯一對應這個名稱或 ID 的來源；管理員新增的來源要用 ID 指定。檢視清單：${commandLine("knowledge list")}`,
    none: `還沒有任何來源。要新增，請執行：${commandLine("knowledge add https://…")}`,
    ofManager: (server: string, id: string): string => `由 ${server} 的管理員新增。ID：${id}`,
    count: (documents: number, skipped: number): string => `${documents} 篇文件，略過 ${skipped} 個。`,
    syncedAt: (time: string): string => `同步於 ${time}。`,
    isLive: "有變動即讀取。",
    pending: "同步正在進行，或在等待機器人執行。",
    offer: "社群文件網站或 git 儲存庫的網址，機器人會據此回答問題。按 Enter 略過。",
    addLater: `設定已儲存。要重新新增來源，請執行：${commandLine("knowledge add https://…")}`,
  },
});
