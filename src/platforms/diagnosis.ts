import type { Finding } from "../base/errors.js";

/** What `liaobot doctor` finds out about a platform. */
export interface Checkup {
  findings: Finding[];
  inviteUrl?: string;
}

/** Why a platform cannot be served, for the operator. */
export interface Diagnosis {
  detail: string;
  fix: string;
}

export function sentence({ detail, fix }: Diagnosis): string {
  return `${detail} ${fix}`;
}
