// Why a sync failed. Operators and managers read it, after "could not be read:".
import { catalogue } from "../../base/locale/catalogue.js";

export const PROBLEMS = catalogue({
  en: {
    unreachable: (code: string): string => `its server could not be reached${code && ` (${code})`}`,
    no_documents: (): string => "no readable document was found there; check the address and any patterns",
    no_folder: (code: string): string => `the folder cannot be opened (${code})`,
    no_token: (): string => "its token is not on this machine; add the source again with the token",
    too_many_documents: (limit: string): string => `it has more than ${limit} documents; choose a part of it`,
    too_large: (limit: string): string => `it is over ${limit} MiB; choose a part of it`,
    too_slow: (limit: string): string =>
      `it took more than ${limit} minutes; the next sync goes on from here`,
    pages_failed: (count: string): string =>
      `${count} of its documents could not be fetched; any earlier text of those is kept`,
    crashed: (): string => "reading it took too much memory, or ended unexpectedly",
  },
  "zh-CN": {
    unreachable: (code: string): string => `连不上它的服务器${code && `（${code}）`}`,
    no_documents: (): string => "没有找到可以读取的文档，请检查地址和匹配规则",
    no_folder: (code: string): string => `无法打开文件夹（${code}）`,
    no_token: (): string => "这台机器上没有它的令牌，请带上令牌重新添加",
    too_many_documents: (limit: string): string => `文档超过了 ${limit} 篇，请只选其中一部分`,
    too_large: (limit: string): string => `大小超过了 ${limit} MiB，请只选其中一部分`,
    too_slow: (limit: string): string => `用时超过了 ${limit} 分钟，下次同步会接着读`,
    pages_failed: (count: string): string => `有 ${count} 篇文档没能获取，它们原有的内容仍然保留`,
    crashed: (): string => "读取时占用内存过多，或意外中止",
  },
  "zh-TW": {
    unreachable: (code: string): string => `連不上它的伺服器${code && `（${code}）`}`,
    no_documents: (): string => "找不到可以讀取的文件，請檢查網址和比對規則",
    no_folder: (code: string): string => `無法開啟資料夾（${code}）`,
    no_token: (): string => "這台機器上沒有它的權杖，請帶上權杖重新新增",
    too_many_documents: (limit: string): string => `文件超過了 ${limit} 篇，請只選其中一部分`,
    too_large: (limit: string): string => `大小超過了 ${limit} MiB，請只選其中一部分`,
    too_slow: (limit: string): string => `花了超過 ${limit} 分鐘，下次同步會接著讀`,
    pages_failed: (count: string): string => `有 ${count} 篇文件沒能取得，它們原有的內容仍然保留`,
    crashed: (): string => "讀取時佔用太多記憶體，或意外中止",
  },
});

export type Problem = keyof (typeof PROBLEMS)["en"];
