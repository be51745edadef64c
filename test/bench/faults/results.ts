import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { show } from '../measure.ts';
import type { Case } from './app.ts';
import type { Comparison } from './comparison.ts';

export interface Result extends Comparison, Pick<Case, 'id' | 'what' | 'needs' | 'needsWrite'> {
  app: string;
  kind: Case['kind'] | 'together' | 'healthy' | 'timing';
  /** The options that change what is measured. Results of different modes are never totalled together. */
  mode: string;
}

export const TIMED_ROUTES = 50;
const WRITES = ['submit', 'delete', 'invalid input'];

export function needsWrite(fault: Pick<Case, 'needs' | 'needsWrite'>): boolean {
  return fault.needsWrite === true || WRITES.includes(fault.needs);
}

/** The results of one mode in a JSON-lines file. A later line replaces an earlier one for the same case. */
export class Results {
  readonly #byCase = new Map<string, Result>();

  constructor(
    readonly file: string,
    readonly mode: string,
  ) {
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
    for (const result of lines.map((line): Result => JSON.parse(line))) {
      if (result.mode === mode) this.#byCase.set(`${result.app} ${result.id}`, result);
    }
  }

  get all(): Result[] {
    return [...this.#byCase.values()];
  }

  hasVerdict(app: string, id: string): boolean {
    const result = this.#byCase.get(`${app} ${id}`);
    return result !== undefined && result.outcome !== 'no verdict';
  }

  add(fields: Omit<Result, 'mode'>): void {
    const result = { ...fields, mode: this.mode };
    this.#byCase.set(`${result.app} ${result.id}`, result);
    mkdirSync(dirname(this.file), { recursive: true });
    appendFileSync(this.file, `${JSON.stringify(result)}\n`);
    print(result);
  }
}

function print(result: Result): void {
  const { app, id, what, kind, needs, outcome, exitCode, errors, warnings, seconds, detail, stateDir } = result;
  const labels = {
    errors: kind === 'fault' || kind === 'mutant' ? 'caught' : 'FALSE ALARM',
    'no errors': kind === 'fault' || kind === 'mutant' ? 'MISSED' : 'quiet',
    'no verdict': exitCode === undefined ? 'NOT RUN' : `EXIT ${exitCode}`,
  };
  const tags = [kind, needs, `${warnings} warnings`, `${seconds} s`].filter(Boolean).join(', ');
  console.log(`  ${labels[outcome]} ${app} ${id}: ${what} (${tags})`);
  const lines = [...errors.map((message) => `error: ${message}`), detail, stateDir && `state: ${stateDir}`];
  for (const line of lines.filter(Boolean).flatMap((text) => text.split('\n'))) console.log(`      ${line}`);
}

export function showTotals(results: Result[]): void {
  const ofKind = (wanted: Result['kind']) => results.filter(({ kind }) => kind === wanted);
  const faults = ofKind('fault');
  const withNoWrite = faults.filter((fault) => !needsWrite(fault));
  const isMostlyCaught = (share: number): [string, boolean] => ['75%', share >= 0.75];

  showShare('Faults caught that show with no write (model-labelled)', withNoWrite, isMostlyCaught);
  for (const [app, group] of Map.groupBy(withNoWrite, ({ app }) => app)) {
    showShare(`  in ${app}`, group, app.startsWith('held-out') ? isMostlyCaught : undefined);
  }
  showShare('All faults caught', faults);
  showByApp(faults);
  for (const [needs, group] of Map.groupBy(faults, ({ needs }) => needs)) showShare(`  that need: ${needs}`, group);
  showShare('Harmless changes with errors (model-labelled)', ofKind('harmless'), (share) => ['5%', share <= 0.05]);
  showByApp(ofKind('harmless'));
  showShare('Apps with errors under all harmless changes at once', ofKind('together'));
  showShare('Mutants caught (some change nothing that a user sees)', ofKind('mutant'));
  showByApp(ofKind('mutant'));
  showShare('Comparisons of two healthy copies with errors', ofKind('healthy'), (share) => ['0', share === 0]);
  showByApp(ofKind('healthy'));
  for (const { app, what, seconds, outcome } of ofKind('timing')) {
    show(`${what} of ${app}`, `${seconds} s`, ['180 s', seconds <= 180 && outcome !== 'no verdict']);
  }
  const undecided = results.filter(({ outcome }) => outcome === 'no verdict').length;
  show('Runs with no verdict', `${undecided} of ${results.length}`, ['0', undecided === 0]);
}

function showByApp(results: Result[]): void {
  for (const [app, group] of Map.groupBy(results, ({ app }) => app)) showShare(`  in ${app}`, group);
}

/** Shows how many of the results have errors. */
function showShare(name: string, results: Result[], must?: (share: number) => [string, boolean]): void {
  if (results.length === 0) return;
  const count = results.filter(({ outcome }) => outcome === 'errors').length;
  const share = count / results.length;
  show(name, `${count} of ${results.length}, ${(100 * share).toFixed(1)}%`, must?.(share));
}
