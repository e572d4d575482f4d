export const DIGEST: readonly string[] = [];
