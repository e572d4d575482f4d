import { commandLine } from "../../base/command-line.js";
import { operatorCatalogue } from "../../base/locale/operator.js";

export const backupTexts = operatorCatalogue({
  en: {
    nothingToBackUp: (path: string): string =>
      `There is nothing to back up: ${path} does not exist. Check DATA_DIR.`,
    exists: (path: string): string =>
      `${path} already exists, and a backup never overwrites. Name a new file.`,
    failed: (path: string, reason: string): string =>
      `The backup ${path} could not be made: ${reason}. Check that its folder is writable and has space, and run \`${commandLine("doctor")}\`.`,
    needsForce: (name: string): string =>
      `${name} already holds data. Add --force to replace it; a copy will be kept.`,
    nothingToMove: (path: string): string =>
      `There is nothing to move: ${path} does not exist. Check DATA_DIR.`,
    occupied: (name: string, file: string): string =>
      `${name} already holds data. Nothing was changed. Name an empty database, or replace this one's data with \`${commandLine("restore --force")} ${file}\`.`,
    noFile: "there is no such file",
    foreignTables: "its tables are not liaobot's",
    unusable: (path: string, reason: string): string =>
      `${path} cannot be used: ${reason}. Nothing was changed.`,
    targetTooNew: (tooNew: string): string => `it ${tooNew}, so name an empty database instead`,
    leftAsItWas: (name: string, reason: string): string => `${name} was left as it was: ${reason}.`,
    noData: "it holds no liaobot data",
    sourceTooNew: (tooNew: string): string => `it ${tooNew}`,
    copyDiffers: (table: string): string => `the copy of the table ${table} differs from the original`,
  },
  "zh-CN": {
    nothingToBackUp: (path: string): string => `${path} 不存在，没有可备份的数据。请检查 DATA_DIR。`,
    exists: (path: string): string => `${path} 已存在，备份不会覆盖现有文件，请换一个名称。`,
    failed: (path: string, reason: string): string =>
      `无法生成备份 ${path}：${reason}。请确认所在的文件夹可以写入且还有空间，再运行 \`${commandLine("doctor")}\`。`,
    needsForce: (name: string): string => `${name} 里已有数据。加上 --force 才会替换，原有数据会另存一份。`,
    nothingToMove: (path: string): string => `${path} 不存在，没有可迁移的数据。请检查 DATA_DIR。`,
    occupied: (name: string, file: string): string =>
      `${name}里已有数据，没有做任何改动。请改用空的数据库，或用 \`${commandLine("restore --force")} ${file}\` 替换其中的数据。`,
    noFile: "文件不存在",
    foreignTables: "里面的表不是 liaobot 的",
    unusable: (path: string, reason: string): string => `无法使用 ${path}：${reason}。数据没有改动。`,
    targetTooNew: (tooNew: string): string => `它${tooNew}，请改用空的数据库`,
    leftAsItWas: (name: string, reason: string): string => `${name}保持原样：${reason}。`,
    noData: "里面没有 liaobot 的数据",
    sourceTooNew: (tooNew: string): string => `它${tooNew}`,
    copyDiffers: (table: string): string => `${table} 表复制后与原表不一致`,
  },
  "zh-TW": {
    nothingToBackUp: (path: string): string => `${path} 不存在，沒有可備份的資料。請檢查 DATA_DIR。`,
    exists: (path: string): string => `${path} 已存在，備份不會覆蓋現有檔案，請換一個名稱。`,
    failed: (path: string, reason: string): string =>
      `無法產生備份 ${path}：${reason}。請確認所在的資料夾可以寫入且還有空間，再執行 \`${commandLine("doctor")}\`。`,
    needsForce: (name: string): string => `${name} 裡已有資料。加上 --force 才會取代，原有資料會另存一份。`,
    nothingToMove: (path: string): string => `${path} 不存在，沒有可遷移的資料。請檢查 DATA_DIR。`,
    occupied: (name: string, file: string): string =>
      `${name}裡已有資料，沒有做任何變更。請改用空的資料庫，或用 \`${commandLine("restore --force")} ${file}\` 取代其中的資料。`,
    noFile: "檔案不存在",
    foreignTables: "裡面的資料表不是 liaobot 的",
    unusable: (path: string, reason: string): string => `無法使用 ${path}：${reason}。資料沒有變更。`,
    targetTooNew: (tooNew: string): string => `它${tooNew}，請改用空的資料庫`,
    leftAsItWas: (name: string, reason: string): string => `${name}保持原樣：${reason}。`,
    noData: "裡面沒有 liaobot 的資料",
    sourceTooNew: (tooNew: string): string => `它${tooNew}`,
    copyDiffers: (table: string): string => `${table} 資料表複製後與原本的不一致`,
  },
});
