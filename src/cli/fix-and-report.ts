// The part that `fix` and `start --fix` share.
import type { Config } from '../config/resolve.ts';
import type { PullRequestTarget } from '../fix/pull-request.ts';
import type { Fixed } from '../fix/run-fix.ts';
import type { GitHub } from '../github/client.ts';
import { remoteOf } from '../github/remote.ts';
import { digestOfFix } from '../report/fix-digest.ts';
import { fixMarkdown } from '../report/fix-markdown.ts';
import { digestText } from '../report/terminal.ts';
import { fixFolder } from '../state/folder.ts';
import { printable } from '../system/text.ts';
import { EXIT } from './exit.ts';
import { appendJobSummary } from './final-summary.ts';
import { interruptCode } from './interrupt.ts';
import { print, say, shown } from './output.ts';

export async function pullRequestTarget({ projectDir }: Config, github: GitHub): Promise<PullRequestTarget> {
  return { github, remote: await remoteOf(projectDir) };
}

/** Prints what became of a fix. Returns the exit code. */
export function printFixSummary({ fix, isBadSetup }: Fixed, config: Config): number {
  const { state, detail = '', items } = fix;
  const hasNews = !isBadSetup || items.some(({ status }) => status !== 'pending');
  print(hasNews ? `\n${digestText(digestOfFix(fix), process.stdout)}\n` : '');
  print(`Report: ${shown(fixFolder(config.stateDir).report)}`);
  appendJobSummary(fixMarkdown(fix, { diffs: true }));
  if (state === 'finished') {
    print('Next: claude-runner report --fix --open');
    return items.every(({ status }) => status === 'fixed') ? EXIT.ok : EXIT.failed;
  }
  say(printable(`The fix is ${state}. ${detail}`.trim()));
  say(`Next: ${isBadSetup ? 'correct that, and then ' : ''}the same command resumes it.`);
  if (state === 'interrupted') return interruptCode() ?? EXIT.SIGINT;
  if (state === 'stopped') return EXIT.ok;
  return isBadSetup ? EXIT.couldNotStart : EXIT.halted;
}
