/** A problem found while verifying a patch: a reason to refuse the patch, or to warn the reviewer. */
export interface Problem {
  /** Identifies the problem, so that it can be recognized when a check is repeated. */
  key: string;
  text: string;
  /**
   * - `refuse`: no outage could have caused it, so the patch is refused at once.
   * - `confirm`: an outage could have caused it, so it has to show again before the patch is refused.
   * - `flag`: it may be intended, so the patch is committed with a warning for the reviewer.
   */
  effect: 'refuse' | 'confirm' | 'flag';
  job?: string;
  route?: string;
  /** The problem is that a page has lost a part, such as a heading or a button. */
  isLoss?: boolean;
}

export function blocks({ effect }: Problem): boolean {
  return effect !== 'flag';
}

export function routesOf(problems: Problem[]): string[] {
  return problems.flatMap(({ route }) => route ?? []);
}
