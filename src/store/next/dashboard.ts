export const DASHBOARD: readonly string[] = [];
