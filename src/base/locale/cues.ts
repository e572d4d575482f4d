// Words that show who is speaking. What is pasted or quoted is full of nouns, and seldom has these.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;
const english = (words: string): RegExp => new RegExp(`\\b${anyOf(words)}\\b`, "i");

const EN_PERSON = `i im me my why what whats how anyone anybody someone thanks pls plz
  explain (?:can|could|would).you`;
const EN_SENTENCE = `you your he she they it its this that these those there which is are am was were be been do does
  did dont doesnt have has had can could would should will please not any some about and but or if so just too very
  love like want need know think try tried get got give make tell show help say says said mean means see look looks
  lets let go going come keep keeps still again also really good best great nice happy sorry hello hi hey thank
  morning night today tomorrow tonight now here right write find recommend remind translate
  summari[sz]e describe compare continue we our who where when them him her us define send`;
const EN_LINKS = "a an the of to in on at for from with by as near into";

export const ENGLISH = {
  /** A person speaks, and no program. */
  person: english(EN_PERSON),
  sentence: english(`${EN_PERSON} ${EN_SENTENCE}`),
  any: english(`${EN_PERSON} ${EN_SENTENCE} ${EN_LINKS}`),
  /** Asks for something to be done with the words that follow. */
  opensRequest:
    /^\W*(?:(?:please|pls|can you|could you|help me)\s+){0,2}(?:translate|explain|summari[sz]e|proofread|pronounce|define)\b|^what['’]?s\W*$|\b(?:how (?:\w+ ){1,2}(?:say|pronounce|read|write|use)|what does(?: (?:this|it|that) (?:mean|say))?|meaning of|(?:difference|reply|respond) (?:between|to))\W*$/i,
  /** Asks about the words before. */
  closesRequest:
    /\b(?:means?|meaning|translate|translation|in (?:english|chinese|mandarin|pinyin)|pronounced?|summari[sz]e|tl;?dr)\b/i,
  /** The sentence is not over, so what follows is a part of it. */
  dangles: /\b(?:said|says|wrote|sent me|told me|asked(?: me)?|replied|called|word|phrase|is|was)[\s:,]*$/i,
  /** What people say in any language's chat. */
  borrowed: new RegExp(
    `^${anyOf(`ok+ okay k yes yeah yep no nope hi hello hey bye thanks? thx ty you lol lmao omg wtf nice good cool wow
      great sorry please pls gg np done test help stop go on morning night job problem got it very much oh my god
      (?:ha)+h? hh+ h?e?mm+ x+d+ orz qaq`)}$`,
    "i",
  ),
};

const ZH_REQUEST = `翻[译譯] [总總][结結] 摘要 解[释釋] [润潤]色 [帮幫][我忙] [请請][问問教] 求助 求解 看[看下] 看一下 改[写寫一]
  [报報][错錯] 分析`;
const ZH_QUESTION = "[什甚][么麼] 怎[么麼样樣] 啥 咋 如何 [为為]何 意思 [吗嗎呢] 哪";

export const CHINESE = {
  person: new RegExp(anyOf(`${ZH_REQUEST} ${ZH_QUESTION} [我吧啊呀啦] [这這][个個是]`)),
  sentence: new RegExp(
    anyOf(`${ZH_REQUEST} ${ZH_QUESTION} [我你的了是吧啊呀啦这這那在有不没沒很把和跟用还還]`),
  ),
  opensRequest: new RegExp(`^.{0,8}${anyOf(`${ZH_REQUEST} [什甚][么麼][是叫]`)}`),
  closesRequest: new RegExp(
    anyOf(
      `${ZH_REQUEST} 意思 怎[么麼][办辦说說读讀念回解修] 咋[办辦回整] 如何解 什[么麼](?:原因|情[况況]|[问問][题題])`,
    ),
  ),
};
