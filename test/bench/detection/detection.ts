// How many planted regressions a sweep catches in real apps, and how often it raises a false alarm.
// APPS=gitea,django picks apps. CALM=2 sweeps each unchanged app only twice. TUNING=1 leaves out the held-out cases.
// VERBOSE=1 prints the messages of every case. CONTROLS=1 plants only the cases that need the `controls` check.
import { show } from '../measure.ts';
import { django } from './apps/django.ts';
import { gitea } from './apps/gitea.ts';
import { temporal } from './apps/temporal.ts';
import { type Case, inGroup } from './cases/case.ts';
import { django as djangoCases } from './cases/django.ts';
import { gitea as giteaCases } from './cases/gitea.ts';
import { heldOut } from './cases/held-out.ts';
import { temporal as temporalCases } from './cases/temporal.ts';
import { CALM_SWEEPS, tryApp, type Verdict } from './trial.ts';

const APPS = { gitea, django, temporal };
const CASES = { gitea: giteaCases, django: djangoCases, temporal: temporalCases };

export async function detection() {
  const names = process.env.APPS?.split(',') ?? Object.keys(APPS);
  if (!names.every((name) => name in APPS)) throw new Error(`The apps are: ${Object.keys(APPS).join(', ')}`);

  const verdicts: Verdict[] = [];
  const unplanted: string[] = [];
  for (const name of names) {
    const start = performance.now();
    for await (const verdict of tryApp(APPS[name], casesOf(name))) {
      if (verdict.isVoid) {
        unplanted.push(`${name} ${verdict.route}: ${verdict.what}`);
        continue;
      }
      verdicts.push(verdict);
      if (!verdict.isRight || (process.env.VERBOSE && verdict.kind !== 'unchanged')) print(name, verdict);
    }
    show(
      `${name} ${APPS[name].version}, ${APPS[name].routes.length} routes`,
      `${Math.round((performance.now() - start) / 1000)} s`,
    );
  }
  showTotals(verdicts);
  if (unplanted.length > 0) {
    const cause = 'Their plants matched nothing, or the runner left the page before it was drawn';
    throw new Error(`These cases are not counted. ${cause}:\n${unplanted.join('\n')}`);
  }
}

function casesOf(name: string): Case[] {
  const all = process.env.TUNING ? CASES[name] : [...CASES[name], ...inGroup('held out', heldOut[name])];
  return all.filter(({ needsControls }) => needsControls || !process.env.CONTROLS);
}

function isRegression({ kind }: Verdict): boolean {
  return kind !== 'harmless' && kind !== 'unchanged';
}

function print(app: string, verdict: Verdict): void {
  const { kind, route, what, group, isRight, result } = verdict;
  const [right, wrong] = isRegression(verdict) ? ['caught', 'MISSED'] : ['quiet', 'FALSE ALARM'];
  const tags = [kind, group, result.status].filter(Boolean).join(', ');
  console.log(`  ${isRight ? right : wrong} ${app} ${route}: ${what} (${tags})`);
  for (const { severity, message } of result.findings) console.log(`      ${severity}: ${message.split('\n')[0]}`);
}

function showTotals(verdicts: Verdict[]): void {
  const ofKind = (wanted: string) => verdicts.filter(({ kind }) => kind === wanted);
  const regressions = verdicts.filter(isRegression);
  const ofGroup = (wanted: string) => regressions.filter(({ group }) => group === wanted);
  const kinds = new Set(regressions.map(({ kind }) => kind));

  showCaught(`Regressions caught (${kinds.size} kinds, model-labelled)`, regressions, 90);
  showCaught('  of the held-out third', ofGroup('held out'), 90);
  showCaught('  of the basic nine in Gitea', ofGroup('basic'), 100);
  showFalseAlarms('False alarms on harmless changes (model-labelled)', ofKind('harmless'));
  showFalseAlarms(`False alarms on the routes of ${CALM_SWEEPS} unchanged sweeps`, ofKind('unchanged'));
}

function showCaught(name: string, verdicts: Verdict[], must: number): void {
  if (verdicts.length === 0) return;
  const caught = verdicts.filter(({ isRight }) => isRight).length;
  const percent = (100 * caught) / verdicts.length;
  show(name, `${caught} of ${verdicts.length}, ${percent.toFixed(1)}%`, [`${must}%`, percent >= must]);
}

function showFalseAlarms(name: string, verdicts: Verdict[]): void {
  const alarms = verdicts.filter(({ isRight }) => !isRight).length;
  show(name, `${alarms} of ${verdicts.length}`, ['0', alarms === 0]);
}
