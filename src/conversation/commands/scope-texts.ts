import { catalogue } from "../../base/locale/catalogue.js";

export const SCOPE = catalogue({
  en: {
    options: {
      scope: "In a forum post: whether this is for the post, as by default, or for the whole forum",
    },
    choices: { post: "this post", forum: "the whole forum" },
    forPost: "This holds for this post only. Add `scope:forum` to set it for the whole forum.",
    forForum: "This holds for the whole forum, except in posts that have a setting of their own.",
    noForum: "Use `scope:forum` inside a post of a forum.",
  },
  "zh-CN": {
    options: { scope: "在论坛帖子里使用：只对本帖生效（默认），还是对整个论坛生效" },
    choices: { post: "本帖", forum: "整个论坛" },
    forPost: "这项设置只对本帖生效。加上 `scope:forum` 可对整个论坛生效。",
    forForum: "这项设置对整个论坛生效，单独设置过的帖子除外。",
    noForum: "`scope:forum` 只能在论坛的帖子里使用。",
  },
  "zh-TW": {
    options: { scope: "在論壇貼文裡使用：只對這篇貼文生效（預設），還是對整個論壇生效" },
    choices: { post: "這篇貼文", forum: "整個論壇" },
    forPost: "這項設定只對這篇貼文生效。加上 `scope:forum` 可對整個論壇生效。",
    forForum: "這項設定對整個論壇生效，另外設定過的貼文除外。",
    noForum: "`scope:forum` 只能在論壇的貼文裡使用。",
  },
});
