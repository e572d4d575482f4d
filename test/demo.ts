// `npm run demo`: the real bot and its real tools, with stand-ins in place of the model and of Discord.
import { showHelpDesk } from "./demo/help-desk.js";
import { inSetting } from "./demo/setting.js";
import { showTools } from "./demo/tools.js";

console.log(`The model in this demo is scripted: its answers and translations were written in advance.
No AI is called, and no key is needed. Discord and the docs site are stand-ins on this machine.
The bot is real, with its search, links, pings, memory and tools.
本演示中模型的回答和译文都是预先写好的，不调用任何 AI，也不需要密钥。
Discord 和文档网站是本机上的模拟服务；机器人及其检索、链接、提醒、记忆和工具都是真实运行的。`);

await inSetting(showHelpDesk);
await inSetting(showTools);
