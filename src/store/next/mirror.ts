export const MIRROR: readonly string[] = [];
