// Verifies a patch by running the steps that `decideProof` asks for. claude has no say in the verdict.
import type { FixItem } from '../../results/fix.ts';
import { compareWithoutPatch, openDifferences } from '../comparison/against-base.ts';
import { type Compared, sightingsIn } from '../comparison/compared.ts';
import { whatHidesDifference, whyStillDiffers } from '../comparison/difference-rules.ts';
import { findSideEffects } from '../comparison/side-effects.ts';
import { type FixContext, Halt } from '../context.ts';
import {
  appIsDown,
  type Candidate,
  type CheckResult,
  checkAgainstBase,
  checkApp,
  checkWithRecordings,
  failedCheck,
  sweepWithPatch,
} from './check-patch.ts';
import { findRegressions, nextBaseline } from './compare.ts';
import { decideProof, type PatchCheck, type ProofEvent, type ProofStep } from './decide-proof.ts';
import { countLoadsShowing, errorOfOutage, whatHidesFault, whyNotFixed } from './item-status.ts';
import type { CopyObservation } from './observation.ts';
import { blocks, type Problem, routesOf } from './problem.ts';
import { errorsOnlyWithPatch, otherItemsFixed, otherItemsGone, type Sweeps } from './repeated-loads.ts';
import { flagsOfPatch } from './suspicious-patch.ts';
import { sweepWithoutPatch, undoPatch, verifyWithoutPatch } from './without-patch.ts';

export interface Proved {
  do: 'commit';
  /** The git tree hash of the patched code, including any flow recordings that were finished while it was verified. */
  tree: string;
  /** The sweep results that the next patch will be compared with. */
  seen: CopyObservation[];
  /** The comparison of the patched code with the base, if the item is a difference from it. */
  compared?: Compared;
  flags: string[];
  /** The other items that the same patch has fixed. */
  alsoFixed: FixItem[];
}

/** One finished step of a patch's verification, with the sweep results and git tree hash that later steps need. */
type Entry = ProofEvent & { seen: CopyObservation[]; tree?: string; compared?: Compared };
type Proof = { context: FixContext; candidate: Candidate; history: Entry[] };
type StepOf<Do extends ProofStep['do']> = Extract<ProofStep, { do: Do }>;

const NOT_THE_PATCH = 'Even without the patch, something else has gone wrong.';
const OUTAGE_OR_BAD_DATA =
  'This may be an outage, or bad data that the flow saved while the patch was applied. If the error is harmless, add it to pageChecks.ignore.';

/** Verifies a patch, and returns the verdict. Throws a `Halt` if an outage makes a verdict impossible. */
export async function prove(
  context: FixContext,
  candidate: Candidate,
): Promise<Proved | StepOf<'refuse' | 'drop-item'>> {
  const proof: Proof = { context, candidate, history: [] };
  while (true) {
    const step = decideProof(proof.history, candidate.item);
    switch (step.do) {
      case 'check-patch':
        proof.history.push({ did: step.do, check: step.check, ...(await checkPatch(proof, step)) });
        break;
      case 'check-without-patch':
        proof.history.push(await checkWithoutPatch(proof, step.problems));
        break;
      case 'count-faults':
        proof.history.push(await countFaults(proof, step.loads));
        break;
      case 'compare-without-patch':
        proof.history.push(await compareAgain(proof));
        break;
      case 'halt':
        throw new Halt(`${NOT_THE_PATCH} ${step.detail}`);
      case 'commit':
        return conclude(proof, step);
      default:
        return step;
    }
  }
}

async function checkPatch(proof: Proof, step: StepOf<'check-patch'>): Promise<CheckResult & { tree?: string }> {
  const { context, candidate } = proof;
  switch (step.check) {
    case 'protected-files': {
      const violations = await context.protection.violations(context.record.fix.head, candidate.tree);
      return { problems: violations.map((text) => ({ key: text, text, effect: 'refuse' })), seen: [] };
    }
    case 'app':
      return checkApp(context, candidate, step);
    case 'repeated-loads':
      return loadRepeatedly(proof, step.loads);
    case 'against-base':
      return checkAgainstBase(context, candidate);
    case 'side-effects':
      return { problems: await findSideEffects(context, candidate, [candidate.item, ...alsoFixedIn(proof)]), seen: [] };
    case 'with-recordings': {
      const names = [candidate.item, ...alsoFixedIn(proof)].flatMap(({ routes }) => routes);
      const recordings = names.flatMap((name) => context.criteria.recordingOf(name) ?? []);
      return recordings.length > 0
        ? checkWithRecordings(context, candidate.tree, recordings)
        : { problems: [], seen: [] };
    }
    case 'without-recordings':
      return checkWithRecordings(context, candidate.tree, []);
  }
}

async function loadRepeatedly(proof: Proof, loads: number): Promise<CheckResult> {
  const { context, candidate } = proof;
  const setupFailure = await context.app.switchTo(candidate.tree);
  if (setupFailure) return failedCheck('setup', setupFailure);
  const swept = await sweepWithPatch(context, candidate, { routes: routesToCount(proof), loads, isCount: true });
  if (swept.down !== undefined) return appIsDown(swept.down);
  return { problems: whyNotFixed(candidate.item, swept.seen, candidate.baseline.seen), seen: swept.seen };
}

async function checkWithoutPatch({ context, candidate, history }: Proof, problems: Problem[]): Promise<Entry> {
  const { item, baseline } = candidate;
  const nothing: Entry = { did: 'check-without-patch', problems: [], seen: [] };
  const keys = problems.map(({ key }) => key);
  // `undoPatch` and `verifyWithoutPatch` throw a `Halt` if the set-up or `fix.verify` fails without the patch too.
  await undoPatch(context);
  if (keys.includes('verify')) await verifyWithoutPatch(context);
  if (keys.includes('verify') || keys.includes('setup')) return nothing;

  const routes = keys.includes('down') ? undefined : [...item.routes, ...routesOf(problems)];
  const seen = await sweepWithoutPatch(context, { routes, baseline: baseline.seen, mustFinish: true });
  const withPatch = history.at(-1)?.seen ?? [];
  const error = errorOfOutage(item, { baseline: baseline.seen, withPatch, withoutPatch: seen });
  if (error) {
    // Remember the outage's error. Otherwise the resumed fix would treat it as a bug that the patch has to fix.
    context.record.updateItem(item, { unjudged: item.unjudged && { ...item.unjudged, waitsFor: error.id } });
    return { ...nothing, outage: `${OUTAGE_OR_BAD_DATA} ${error.message}` };
  }
  const shared =
    item.isDifference || countLoadsShowing(item, seen) > 0 ? findRegressions(item, baseline.seen, seen) : [];
  return { ...nothing, problems: shared, outage: whatHidesFault(item, seen) };
}

async function countFaults(proof: Proof, loads: number): Promise<Entry> {
  const { context, candidate } = proof;
  const { item } = candidate;
  await undoPatch(context);
  const seen = await sweepWithoutPatch(context, {
    routes: routesToCount(proof),
    loads,
    isCount: true,
    mustFinish: true,
  });
  const sweeps = sweepsOf(proof);
  const newErrors = errorsOnlyWithPatch(item, { ...sweeps, withoutPatch: [...sweeps.withoutPatch, { loads, seen }] });
  const shown = countLoadsShowing(item, seen);
  return { did: 'count-faults', loads, seen, shown, newErrors, outage: whatHidesFault(item, seen) };
}

async function compareAgain({ context, candidate: { item, baseline } }: Proof): Promise<Entry> {
  const compared = await compareWithoutPatch(context, { earlier: baseline.compared, mustFinish: true });
  const isShown = sightingsIn(compared, item.id).length > 0;
  const outage = isShown ? undefined : whatHidesDifference(item, compared, baseline.compared);
  return { did: 'compare-without-patch', isShown, outage, compared, seen: [] };
}

async function conclude(proof: Proof, { flags, doubts }: StepOf<'commit'>): Promise<Proved> {
  const { context, candidate, history } = proof;
  const [seen = []] = passedRuns(proof, 'app');
  const alsoFixed = alsoFixedIn(proof);
  const fixed = [candidate.item, ...alsoFixed];
  const doubtfulJobs = doubts.flatMap(({ job }) => job ?? []);
  return {
    do: 'commit',
    alsoFixed,
    tree: history.findLast(({ tree }) => tree)?.tree ?? candidate.tree,
    compared: latestComparison(proof, 'check-patch'),
    flags: [...(await flagsOfPatch(context, candidate, fixed, seen)), ...flags],
    seen: nextBaseline(candidate.baseline.seen, seen, doubtfulJobs, fixed),
  };
}

/** The other items that the patch has fixed. A difference counts if it is there without the patch, and gone with it. */
function alsoFixedIn(proof: Proof): FixItem[] {
  const { context, candidate } = proof;
  const [before, after] = [latestComparison(proof, 'compare-without-patch'), latestComparison(proof, 'check-patch')];
  if (!before || !after) return otherItemsFixed(otherItems(proof), sweepsOf(proof));
  return openDifferences(context)
    .filter((item) => item !== candidate.item && sightingsIn(before, item.id).length > 0)
    .filter((item) => whyStillDiffers(item, before, after).length === 0);
}

function latestComparison({ history }: Proof, did: Entry['did']): Compared | undefined {
  return history.findLast((entry) => entry.did === did && entry.compared)?.compared;
}

function routesToCount(proof: Proof): string[] {
  return [proof.candidate.item, ...otherItemsGone(otherItems(proof), sweepsOf(proof))].flatMap(({ routes }) => routes);
}

function otherItems({ context, candidate }: Proof): FixItem[] {
  return context.record.fix.items.filter((item) => item !== candidate.item);
}

function sweepsOf(proof: Proof): Sweeps {
  return {
    baseline: proof.candidate.baseline.seen,
    withPatch: [...passedRuns(proof, 'app'), ...passedRuns(proof, 'repeated-loads')],
    withoutPatch: proof.history.filter((entry) => entry.did === 'count-faults'),
  };
}

function passedRuns({ history }: Proof, check: PatchCheck): CopyObservation[][] {
  return history
    .filter((entry) => entry.did === 'check-patch' && entry.check === check && !entry.problems.some(blocks))
    .map(({ seen }) => seen);
}
