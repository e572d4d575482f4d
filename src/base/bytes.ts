export const MEBIBYTE: number = 2 ** 20;
