/** Something that speaks against a patch. */
export interface Problem {
  /** The same problem has the same key each time that it shows. */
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
  /** A part of a page is gone. */
  isLoss?: boolean;
}

export function blocks({ effect }: Problem): boolean {
  return effect !== 'flag';
}

export function routesOf(problems: Problem[]): string[] {
  return problems.flatMap(({ route }) => route ?? []);
}
