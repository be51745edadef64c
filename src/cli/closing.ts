import { appendFileSync } from 'node:fs';
import { messageOf } from '../config/setup-error.ts';
import { paintFor } from '../report/colors.ts';
import { markdownOf } from '../report/markdown.ts';
import { digestText } from '../report/terminal.ts';
import { digestOf } from '../results/digest.ts';
import type { Summary } from '../results/summary-types.ts';
import { dueCount, type Sweep } from '../results/sweep.ts';
import { blockingRoutes, type FailOn } from '../results/verdict.ts';
import { plural, printable } from '../results/wording.ts';
import type { StateFolder } from '../state/folder.ts';
import { EXIT } from './exit.ts';
import { interruptCode } from './interrupt.ts';
import { shown, warn } from './whereabouts.ts';

/** Prints what a person needs to know at the end, and what to do next. Returns the exit code. */
export function close(
  sweep: Sweep,
  summary: Summary,
  state: StateFolder,
  { failOn, toGoOn }: { failOn: FailOn; toGoOn: string },
): number {
  const { phase, detail, selection } = sweep;
  const blocking = blockingRoutes(sweep, summary, failOn);
  console.log(`\n${digestText(digestOf(summary), process.stdout)}\n`);
  if (selection && phase === 'finished') {
    const verdict = blocking.length > 0 ? `${blocking.length} did not pass` : 'nothing to look at';
    console.log(printable(`This run (${selection.filter}): ${plural(selection.jobs.size, 'route')}, ${verdict}.`));
  }
  console.log(`Report: ${shown(state.report)}`);
  publishJobSummary(summary);

  if (phase === 'finished') {
    if (blocking.length > 0) console.log('Next: claude-runner report --open, and after a fix claude-runner --failed');
    return blocking.length > 0 ? EXIT.failed : EXIT.ok;
  }
  const ending = phase === 'halted' ? 'Halted' : phase === 'interrupted' ? 'Interrupted' : 'Stopped';
  const paint = paintFor(process.stderr)[phase === 'halted' ? 'bad' : 'warn'];
  const left = dueCount(sweep) > 0 ? `${ending} with ${plural(dueCount(sweep), 'route')} pending.` : `${ending}.`;
  process.stderr.write(`${paint(printable(`${left} ${detail ?? ''}`.trim()))}\n`);
  process.stderr.write(`Next: ${toGoOn}.\n`);

  if (phase === 'interrupted') return interruptCode() ?? EXIT.SIGINT;
  if (phase === 'bailed') return EXIT.failed;
  return phase === 'stopped' ? EXIT.ok : EXIT.halted;
}

/** Under GitHub Actions, puts the summary on the job's page. */
function publishJobSummary(summary: Summary): void {
  try {
    if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdownOf(summary));
  } catch (error) {
    warn(`The job summary could not be written: ${messageOf(error)}`);
  }
}
