/** The scripts in which a space does not mark each word, as the inside of a character class. */
export const UNSPACED: string = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
