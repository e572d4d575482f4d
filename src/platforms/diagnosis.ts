/** Why a platform cannot be served, for the operator. */
export interface Diagnosis {
  detail: string;
  fix: string;
}

export function sentence({ detail, fix }: Diagnosis): string {
  return `${detail} ${fix}`;
}
