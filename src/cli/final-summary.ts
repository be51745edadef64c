import { addToJobSummary } from '../github/job-summary.ts';
import { markdownOf } from '../report/markdown.ts';
import { digestOf } from '../report/sweep-digest.ts';
import { digestText, paintFor } from '../report/terminal.ts';
import { blockingRoutes, type FailOn } from '../results/dismissals.ts';
import { countJobs } from '../results/progress.ts';
import type { Summary } from '../results/summary-types.ts';
import { dueJobs, type Sweep } from '../results/sweep.ts';
import type { StateFolder } from '../state/folder.ts';
import { messageOf } from '../system/errors.ts';
import { printable } from '../system/text.ts';
import { EXIT, interruptCode } from './exit.ts';
import { print, say, shown, warn } from './output.ts';

/** Prints the outcome of a sweep, and what to do next. Returns the exit code. */
export function printFinalSummary(
  sweep: Sweep,
  summary: Summary,
  state: StateFolder,
  { failOn, howToContinue, willFix }: { failOn: FailOn; howToContinue: string; willFix?: boolean },
): number {
  const { phase, detail, selection } = sweep;
  const blocking = blockingRoutes(sweep, summary, failOn);
  print(`\n${digestText(digestOf(summary), process.stdout)}\n`);
  if (selection && phase === 'finished') {
    const verdict = blocking.length > 0 ? `${blocking.length} did not pass` : 'nothing to look at';
    const selected = [...sweep.jobs.values()].filter(({ id }) => selection.jobs.has(id));
    print(printable(`This run (${selection.filter}): ${countJobs(selected, sweep)}, ${verdict}.`));
  }
  print(`Report: ${shown(state.report)}`);
  appendJobSummary(markdownOf(summary));

  const code = exitCodeOf(sweep, blocking);
  if (phase === 'finished') {
    if (blocking.length > 0 && !willFix)
      print(
        sweep.base
          ? 'Next: claude-runner report --open --compare shows both versions side by side'
          : 'Next: claude-runner report --open, and after a fix claude-runner --failed',
      );
    if (code === EXIT.halted) say('Nothing could be compared, because every route and flow was skipped.');
    return code;
  }
  const ending = phase === 'halted' ? 'Halted' : phase === 'interrupted' ? 'Interrupted' : 'Stopped';
  const paint = paintFor(process.stderr)[phase === 'halted' ? 'bad' : 'warn'];
  const due = dueJobs(sweep);
  const left = due.length > 0 ? `${ending} with ${countJobs(due, sweep)} pending.` : `${ending}.`;
  say(`${paint(printable(`${left} ${detail ?? ''}`.trim()))}`);
  say(`Next: ${howToContinue}.`);
  return code;
}

/** `blocking` lists the routes and flows that keep the sweep from passing. */
export function exitCodeOf(sweep: Sweep, blocking: readonly unknown[]): number {
  const { phase } = sweep;
  if (phase === 'finished' && hasComparedNothing(sweep)) return EXIT.halted;
  if (phase === 'finished') return blocking.length > 0 ? EXIT.failed : EXIT.ok;
  if (phase === 'interrupted') return interruptCode() ?? EXIT.SIGINT;
  if (phase === 'bailed') return EXIT.failed;
  return phase === 'stopped' ? EXIT.ok : EXIT.halted;
}

/** Whether a comparison skipped every job of its latest run. A shard with no jobs does not count. */
function hasComparedNothing({ base, results, selection }: Sweep): boolean {
  const own = [...results].filter(([id]) => selection?.jobs.has(id) ?? true);
  return base !== undefined && own.length > 0 && own.every(([, { status }]) => status === 'skipped');
}

/** Under GitHub Actions, puts the summary on the job's page. */
export function appendJobSummary(markdown: string): void {
  try {
    if (process.env.GITHUB_STEP_SUMMARY) addToJobSummary(process.env.GITHUB_STEP_SUMMARY, markdown);
  } catch (error) {
    warn(`The job summary could not be written: ${messageOf(error)}`);
  }
}
