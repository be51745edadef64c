// How many faults in the source of real apps `compare` catches, and how often it raises a false alarm.
//
// APP, CASE, KIND   Pick by name, with commas between. An app named held-out… runs only when APP names it.
// RESULTS=file      Continue this file of results, and total all of it. TOTAL=1 only totals.
// RESET=1           Set `resetData`.
// EXPLORED=1        Set `resetData`, and add the flows that EXPLORE has written.
// SWEEP=1           Replay those flows in a plain sweep of the head, in place of a comparison.
// NEAR=n            Run only the n routes and the n explored flows closest to each case. A whole run may catch more.
// FIRST=1           Compare the three closest routes first, and then all others. A run ends at its first error, so this saves hours.
// WRITES=0|1        Pick the faults that show with no write, or the others.
// KEEP=1            Keep each state folder, and print its path.
// DISCOVER=1        Find the routes again, instead of using the cached config.
//
// In place of the cases:
// EXPLORE=minutes   Explore the healthy app, and keep the flows.
// REPLAYS=n         Replay those flows n times on the healthy app.
// HEALTHY=n         Compare two healthy copies n times, of Gitea too.
// TIMING=1          Time 50 routes.
// TOGETHER=1        Apply all of an app's harmless changes in one head.
// VERIFY=1          Prove that a user sees each case.
// BOMBADIL=minutes  Run the peer tool Bombadil on all of an app's faults at once, and a quarter as long on none.
// MUTATE=file       Write an app's mutants.json, from the lines that its pages run. COUNT and SEED apply.
import { join } from 'node:path';
import type { Case } from './app.ts';
import { appNames, CACHE, installApp, loadApp } from './apps.ts';
import { tryBombadil } from './bombadil.ts';
import { explore } from './explored.ts';
import { gitea } from './gitea.ts';
import { replayAgain } from './plain-sweep.ts';
import { needsWrite, Results, showTotals } from './results.ts';
import { configOf } from './routes.ts';
import { storeMutants } from './store-mutants.ts';
import { tryApp } from './trial.ts';
import { verify } from './verify.ts';

const { APP, CASE, KIND, RESULTS, TOTAL, WRITES, RESET, HEALTHY, VERIFY, MUTATE, BOMBADIL, EXPLORE, REPLAYS } =
  process.env;

export async function faults() {
  const apps = await Promise.all(pickedNames().map((name) => (name === gitea.name ? gitea : loadApp(name))));
  const known = apps.flatMap(({ cases }) => cases);
  const unknown = CASE?.split(',').filter((id) => !known.some((one) => one.id === id)) ?? [];
  if (unknown.length > 0) throw new Error(`There is no case named ${unknown.join(' or ')}.`);
  if (KIND && !known.some(isPicked)) throw new Error(`No case is of the kind ${KIND}. Use fault, harmless or mutant.`);
  if (HEALTHY && !/^[1-9]\d*$/.test(HEALTHY)) throw new Error('HEALTHY must be a number of runs, such as 5.');
  if (BOMBADIL && !(Number(BOMBADIL) > 0)) throw new Error('BOMBADIL must be a number of minutes, such as 10.');
  if (MUTATE && apps.length !== 1) throw new Error('MUTATE needs APP to name one app.');
  if (TOTAL && !RESULTS) throw new Error('TOTAL needs RESULTS to name a file.');

  const file = RESULTS ?? join(CACHE, 'results', `${Date.now()}-${process.pid}.jsonl`);
  const results = new Results(
    file,
    ['RESET', 'EXPLORED', 'SWEEP', 'NEAR'].filter((option) => process.env[option]).join(' '),
  );
  const compares = !VERIFY && !MUTATE && !BOMBADIL && !EXPLORE && !REPLAYS;
  if (compares) console.log(`  RESULTS=${file}`);
  for (const app of TOTAL ? [] : apps) {
    const cases = app.cases.filter(isPicked);
    if (cases.length === 0 && (CASE || KIND)) continue;
    const installed = await installApp(app);
    if (MUTATE) await storeMutants(installed, MUTATE);
    else if (VERIFY) await verify(installed, cases);
    else if (EXPLORE) await explore(installed, await configOf(installed), EXPLORE);
    else if (REPLAYS) await replayAgain(installed, await configOf(installed), Number(REPLAYS));
    else if (BOMBADIL) await tryBombadil(installed, cases, Number(BOMBADIL));
    else await tryApp(installed, cases, results);
  }
  if (compares) showTotals(results.all);
}

function pickedNames(): string[] {
  const names = [...appNames(), ...(HEALTHY && !RESET ? [gitea.name] : [])];
  const picked = APP?.split(',') ?? names.filter((name) => !name.startsWith('held-out'));
  if (!picked.every((name) => names.includes(name))) throw new Error(`The apps are: ${names.join(', ')}`);
  return picked;
}

function isPicked(one: Case): boolean {
  const { id, kind } = one;
  if (WRITES && (kind !== 'fault' || needsWrite(one) !== (WRITES === '1'))) return false;
  return (CASE?.split(',').includes(id) ?? true) && (KIND?.split(',').includes(kind) ?? true);
}
