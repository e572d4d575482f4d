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
    too_much_text: (limit: string): string =>
      `the documents would have over ${limit} MiB of text; choose a part, or remove another source`,
    too_slow: (limit: string): string =>
      `it took more than ${limit} minutes; the next sync goes on from here`,
    pages_failed: (count: string): string =>
      `${count} of its documents could not be fetched; any earlier text of those is kept`,
    crashed: (): string => "reading it took too much memory, or ended unexpectedly",
    not_public: (): string =>
      "its address is not a public one; only the operator can add it, or allow it in LINK_ALLOWED_HOSTS",
    needs_proxy: (): string =>
      "a proxy answers this machine's look-ups of names; the operator must set HTTPS_PROXY",
    bad_address: (): string =>
      "it is not a plain http or https address, or redirects to one that is not; check the address",
    status: (status: string): string =>
      `its server answered with status ${status}; check the address, or try again later`,
    busy: (): string => "its server asks for a long pause between requests; try again later",
    needs_login: (): string =>
      "it is not open to the public; check the address, or add it with a token, which only the operator can",
    login_refused: (): string =>
      "its server refused the token; add the source again with one that may read it",
    redirected: (address: string): string =>
      `it redirects to ${address}; if that is the right place, add that address instead`,
    redirect_loop: (): string => "it keeps redirecting, perhaps to a login; check the address",
    robots_forbid: (): string =>
      "its robots.txt forbids reading it; have “liaobot” allowed there, or add its repository or files instead",
    robots_failed: (status: string): string =>
      `its robots.txt answered with status ${status}, so nothing may be read; try again later`,
    needs_scripts: (): string =>
      "its pages need scripts to show their text; add its repository or files instead",
    out_of_service: (): string =>
      "it no longer shows any of its pages, and may be under maintenance; try again later",
    not_repository: (): string =>
      "no git repository answers there; use its HTTPS clone address, and a token if it is private",
    no_branch: (name: string): string => `it has no branch or tag named ${name}; check the name`,
    no_default_branch: (): string =>
      "it is empty, or its default branch does not exist; set the default branch on its server",
    bad_repository: (code: string): string =>
      `what its server sent cannot be unpacked (${code}); try again, or clone it and add the folder`,
    repository_too_large: (limit: string): string =>
      `its latest commit is over ${limit} MiB; clone it and add the folder that holds the documents`,
    too_many_files: (limit: string): string =>
      `it has more than ${limit} files; clone it and add the folder that holds the documents`,
  },
  "zh-CN": {
    unreachable: (code: string): string => `连不上它的服务器${code && `（${code}）`}`,
    no_documents: (): string => "没有找到可以读取的文档，请检查地址和匹配规则",
    no_folder: (code: string): string => `无法打开文件夹（${code}）`,
    no_token: (): string => "这台机器上没有它的令牌，请带上令牌重新添加",
    too_many_documents: (limit: string): string => `文档超过了 ${limit} 篇，请只选其中一部分`,
    too_large: (limit: string): string => `大小超过了 ${limit} MiB，请只选其中一部分`,
    too_much_text: (limit: string): string =>
      `文档的文字总量会超过 ${limit} MiB，请只选一部分，或删除别的来源`,
    too_slow: (limit: string): string => `用时超过了 ${limit} 分钟，下次同步会接着读`,
    pages_failed: (count: string): string => `有 ${count} 篇文档没能获取，它们原有的内容仍然保留`,
    crashed: (): string => "读取时占用内存过多，或意外中止",
    not_public: (): string => "它的地址不是公网地址，只有维护者才能添加，或在 LINK_ALLOWED_HOSTS 里放行",
    needs_proxy: (): string => "这台机器的域名解析被代理接管了，需要维护者设置 HTTPS_PROXY",
    bad_address: (): string => "它或它跳转到的地址不是普通的 http 或 https 地址，请检查地址",
    status: (status: string): string => `服务器返回了状态码 ${status}，请检查地址或稍后再试`,
    busy: (): string => "服务器要求等待很久才能再次请求，请稍后再试",
    needs_login: (): string => "它没有公开，请检查地址，或由维护者带上令牌添加",
    login_refused: (): string => "服务器拒绝了令牌，请换一个有读取权限的令牌重新添加",
    redirected: (address: string): string =>
      `它跳转到了 ${address}，如果那才是要读的位置，请改为添加那个地址`,
    redirect_loop: (): string => "它不停地跳转，可能需要登录，请检查地址",
    robots_forbid: (): string => "它的 robots.txt 禁止读取，请在其中允许“liaobot”，或改为添加它的仓库或文件",
    robots_failed: (status: string): string =>
      `它的 robots.txt 返回了状态码 ${status}，因此不能读取任何页面，请稍后再试`,
    needs_scripts: (): string => "它的页面要运行脚本才会显示文字，请改为添加它的仓库或文件",
    out_of_service: (): string => "它的页面都无法正常显示，可能正在维护，请稍后再试",
    not_repository: (): string => "那里没有 git 仓库，请使用它的 HTTPS 克隆地址，私有仓库还需要令牌",
    no_branch: (name: string): string => `它没有名为 ${name} 的分支或标签，请检查名称`,
    no_default_branch: (): string => "仓库是空的，或默认分支不存在，请在服务器上设置默认分支",
    bad_repository: (code: string): string =>
      `服务器发来的内容无法解包（${code}），请重试，或克隆后添加文件夹`,
    repository_too_large: (limit: string): string =>
      `它最新的提交超过了 ${limit} MiB，请克隆后添加文档所在的文件夹`,
    too_many_files: (limit: string): string => `它的文件超过了 ${limit} 个，请克隆后添加文档所在的文件夹`,
  },
  "zh-TW": {
    unreachable: (code: string): string => `連不上它的伺服器${code && `（${code}）`}`,
    no_documents: (): string => "找不到可以讀取的文件，請檢查網址和比對規則",
    no_folder: (code: string): string => `無法開啟資料夾（${code}）`,
    no_token: (): string => "這台機器上沒有它的權杖，請帶上權杖重新新增",
    too_many_documents: (limit: string): string => `文件超過了 ${limit} 篇，請只選其中一部分`,
    too_large: (limit: string): string => `大小超過了 ${limit} MiB，請只選其中一部分`,
    too_much_text: (limit: string): string =>
      `文件的文字總量會超過 ${limit} MiB，請只選一部分，或移除別的來源`,
    too_slow: (limit: string): string => `花了超過 ${limit} 分鐘，下次同步會接著讀`,
    pages_failed: (count: string): string => `有 ${count} 篇文件沒能取得，它們原有的內容仍然保留`,
    crashed: (): string => "讀取時佔用太多記憶體，或意外中止",
    not_public: (): string => "它的網址不是公開網址，只有維護者才能新增，或在 LINK_ALLOWED_HOSTS 裡放行",
    needs_proxy: (): string => "這台機器的網域解析由代理伺服器接管，需要維護者設定 HTTPS_PROXY",
    bad_address: (): string => "它或它轉向的網址不是一般的 http 或 https 網址，請檢查網址",
    status: (status: string): string => `伺服器回傳了狀態碼 ${status}，請檢查網址或稍後再試`,
    busy: (): string => "伺服器要求等待很久才能再次請求，請稍後再試",
    needs_login: (): string => "它沒有公開，請檢查網址，或由維護者帶上權杖新增",
    login_refused: (): string => "伺服器拒絕了權杖，請換一個有讀取權限的權杖重新新增",
    redirected: (address: string): string =>
      `它轉向到了 ${address}，如果那才是要讀的位置，請改為新增那個網址`,
    redirect_loop: (): string => "它不斷轉向，可能需要登入，請檢查網址",
    robots_forbid: (): string =>
      "它的 robots.txt 禁止讀取，請在其中允許「liaobot」，或改為新增它的儲存庫或檔案",
    robots_failed: (status: string): string =>
      `它的 robots.txt 回傳了狀態碼 ${status}，因此不能讀取任何頁面，請稍後再試`,
    needs_scripts: (): string => "它的頁面要執行指令碼才會顯示文字，請改為新增它的儲存庫或檔案",
    out_of_service: (): string => "它的頁面都無法正常顯示，可能正在維護，請稍後再試",
    not_repository: (): string => "那裡沒有 git 儲存庫，請使用它的 HTTPS 複製網址，私人儲存庫還需要權杖",
    no_branch: (name: string): string => `它沒有名為 ${name} 的分支或標籤，請檢查名稱`,
    no_default_branch: (): string => "儲存庫是空的，或預設分支不存在，請在伺服器上設定預設分支",
    bad_repository: (code: string): string =>
      `伺服器傳來的內容無法解開（${code}），請重試，或複製下來後新增資料夾`,
    repository_too_large: (limit: string): string =>
      `它最新的提交超過了 ${limit} MiB，請複製下來後新增文件所在的資料夾`,
    too_many_files: (limit: string): string => `它的檔案超過了 ${limit} 個，請複製下來後新增文件所在的資料夾`,
  },
});

export type Problem = keyof (typeof PROBLEMS)["en"];
