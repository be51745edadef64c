// The rules for verifying a patch: a pure function from past results to the next step. `prove.ts` runs each step.
import { sum } from '../../results/statistics.ts';
import { blocks, type Problem } from './problem.ts';
import { FIRST_LOADS, isBeyondChance, MAX_LOADS } from './steadiness.ts';

/** The checks that run with the patch applied, in their order. */
export type PatchCheck =
  /** Checks that the patch changes no protected file, such as an existing test. */
  | 'protected-files'
  /** Runs the set-up commands, `fix.verify`, a sweep of the item's routes, and a sweep of the whole app. */
  | 'app'
  /** Loads each of the item's routes several times, to catch an intermittent fault. */
  | 'repeated-loads'
  /** For a finding of `compare`, in place of `repeated-loads`: compares the patched code with the base. */
  | 'against-base'
  /** Runs the set-up commands and `fix.verify` with the newly finished flow recordings added to the patch. */
  | 'with-recordings'
  /** Runs the set-up commands and `fix.verify` without those recordings, after `with-recordings` has failed. */
  | 'without-recordings'
  /** Compares the unpatched code with the patched code. It is last because it is slow, and it never refuses. */
  | 'side-effects';

export type ProofEvent =
  | { did: 'check-patch'; check: PatchCheck; problems: Problem[] }
  /** A recheck with the patch undone. `problems` still occurred. `outage` says why no patch can be judged right now. */
  | { did: 'check-without-patch'; problems: Problem[]; outage?: string }
  /** Unpatched, the fault occurred in `shown` of `loads` page loads. `newErrors` occurred only with the patch. */
  | { did: 'count-faults'; loads: number; shown: number; newErrors: Problem[]; outage?: string }
  /** The unpatched code was compared with the base again. `isShown` says whether the item's difference was there. */
  | { did: 'compare-without-patch'; isShown: boolean; outage?: string };

export type ProofStep =
  /** `suspects` failed in an earlier check, and are swept first. `excused` problems also occur without the patch. */
  | { do: 'check-patch'; check: PatchCheck; loads: number; suspects: Problem[]; excused: Problem[] }
  | { do: 'check-without-patch'; problems: Problem[] }
  | { do: 'count-faults'; loads: number }
  | { do: 'compare-without-patch' }
  | ProofVerdict;

type ProofVerdict =
  /** `flags` are warnings for the reviewer. `doubts` are problems that were not confirmed as caused by the patch. */
  | { do: 'commit'; flags: string[]; doubts: Problem[] }
  | { do: 'refuse'; reasons: string[] }
  /** Stop working on the item: its fault occurs too rarely to tell whether any patch fixes it. */
  | { do: 'drop-item'; reason: string }
  | { do: 'halt'; detail: string };

const MAX_FAILED_CHECKS = 3;
const RECORDING_LEFT_OUT =
  "The flow's recording is not in this commit, because fix.verify fails with it. After merging, run: claude-runner record";

const NOT_COMPARED =
  'The app was not compared with and without the patch, so the patch may change more than it should.';
const GONE_BY_ITSELF =
  'The difference from the base showed at first, and later not with the same code. It is unsteady, or has gone by itself.';

/** `isDifference` means that the item is a finding of `compare`. */
export function decideProof(history: ProofEvent[], { isDifference = false } = {}): ProofStep {
  const last = history.at(-1);
  if (!last) return checkPatch('protected-files', history);
  if (last.did === 'check-patch') {
    if (last.problems.some(blocks)) return afterFailedCheck(last.check, history);
    return afterPassedCheck(last.check, history, isDifference);
  }
  if (last.outage) return { do: 'halt', detail: last.outage };
  if (last.did === 'count-faults') return afterCount(history);
  const { check = 'app', problems = [] } = eventsOf('check-patch', history).at(-1) ?? {};
  if (last.did === 'compare-without-patch' && !last.isShown) return { do: 'drop-item', reason: GONE_BY_ITSELF };
  return checkPatch(problems.some(blocks) ? check : 'with-recordings', history);
}

function afterPassedCheck(check: PatchCheck, history: ProofEvent[], isDifference: boolean): ProofStep {
  switch (check) {
    case 'protected-files':
      return checkPatch('app', history);
    case 'app':
      return checkPatch(isDifference ? 'against-base' : 'repeated-loads', history);
    case 'against-base':
      return { do: 'compare-without-patch' };
    case 'repeated-loads':
      return { do: 'count-faults', loads: nextLoads(history) };
    case 'with-recordings':
    case 'without-recordings':
      return checkPatch('side-effects', history);
    case 'side-effects':
      return commit(history);
  }
}

/** To rule out an outage, a problem counts only if it occurs with the patch, not without it, and with it again. */
function afterFailedCheck(check: PatchCheck, history: ProofEvent[]): ProofStep {
  const failures = failuresOf(check, history);
  const [earlier, latest] = [failures.slice(0, -1).flat(), failures.at(-1) ?? []];
  const isConfirmed = latest.some(({ key, effect }) => effect === 'refuse' || earlier.some((one) => one.key === key));
  if (!isConfirmed && failures.length < MAX_FAILED_CHECKS)
    return check === 'against-base' ? { do: 'compare-without-patch' } : { do: 'check-without-patch', problems: latest };

  if (check === 'side-effects') return commit(history);
  if (check === 'with-recordings') return checkPatch('without-recordings', history);
  if (isConfirmed) return { do: 'refuse', reasons: latest.map(({ text }) => text) };
  const summary = `The patch was checked ${MAX_FAILED_CHECKS} times, and something different failed each time.`;
  return { do: 'refuse', reasons: [summary, ...failures.flat().map(({ text }) => text)] };
}

function afterCount(history: ProofEvent[]): ProofStep {
  const { loads, shown } = faultCount(history);
  const reasons = newErrorsIn(history).flatMap((error) => (blocks(error) ? error.text : []));
  if (reasons.length > 0) return { do: 'refuse', reasons };
  if (isBeyondChance(shown, loads)) return checkPatch('with-recordings', history);
  if (shown > 0 && loads < MAX_LOADS) return checkPatch('repeated-loads', history);
  const reason =
    shown === 0
      ? `The fault showed at first, and later on none of ${loads} loads of the same code. It is unsteady, or has gone by itself.`
      : `The fault is unsteady: it showed on only ${shown} of ${loads} loads without the patch, which is too few to prove a fix.`;
  return { do: 'drop-item', reason };
}

function commit(history: ProofEvent[]): ProofVerdict {
  const checks = eventsOf('check-patch', history);
  const hasRecordings = !checks.some(({ check }) => check === 'without-recordings');
  const failed = checks.filter(
    ({ check }) => check !== 'side-effects' && (hasRecordings || check !== 'with-recordings'),
  );
  const whyNotCompared = checks.at(-1)?.problems.find(blocks)?.text.split('\n')[0];
  const doubts = [...failed.flatMap(({ problems }) => problems.filter(blocks)), ...excusedIn(history)];
  const { loads, shown } = faultCount(history);
  const flags = [
    ...checks.flatMap(({ problems }) => (problems.some(blocks) ? [] : problems.map(({ text }) => text))),
    ...newErrorsIn(history).map(({ text }) => text),
    ...doubts.map(({ text }) => `Seen only once, or also without the patch: ${text.split('\n')[0]}`),
    ...(shown < loads
      ? [
          `The fault is unsteady. It showed on ${shown} of ${loads} loads without the patch, and on none of ${loads} with it.`,
        ]
      : []),
    ...(hasRecordings ? [] : [RECORDING_LEFT_OUT]),
    ...(whyNotCompared ? [`${NOT_COMPARED} ${whyNotCompared}`] : []),
  ];
  return { do: 'commit', doubts, flags: [...new Set(flags)] };
}

function checkPatch(check: PatchCheck, history: ProofEvent[]): ProofStep {
  const loads = check === 'repeated-loads' ? nextLoads(history) : 1;
  return { do: 'check-patch', check, loads, suspects: failuresOf(check, history).flat(), excused: excusedIn(history) };
}

/** The blocking problems of each failed run of a check. */
function failuresOf(check: PatchCheck, history: ProofEvent[]): Problem[][] {
  return eventsOf('check-patch', history)
    .filter((event) => event.check === check && event.problems.some(blocks))
    .map(({ problems }) => problems.filter(blocks));
}

function excusedIn(history: ProofEvent[]): Problem[] {
  return eventsOf('check-without-patch', history).flatMap(({ problems }) => problems);
}

function newErrorsIn(history: ProofEvent[]): Problem[] {
  return eventsOf('count-faults', history).at(-1)?.newErrors ?? [];
}

function faultCount(history: ProofEvent[]): { loads: number; shown: number } {
  const counts = eventsOf('count-faults', history);
  return { loads: sum(counts, ({ loads }) => loads), shown: sum(counts, ({ shown }) => shown) };
}

function nextLoads(history: ProofEvent[]): number {
  const { loads } = faultCount(history);
  return loads === 0 ? FIRST_LOADS : MAX_LOADS - loads;
}

function eventsOf<Did extends ProofEvent['did']>(did: Did, history: ProofEvent[]): Extract<ProofEvent, { did: Did }>[] {
  return history.filter((event): event is Extract<ProofEvent, { did: Did }> => event.did === did);
}
