import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/resolve.ts';
import { checkCanFix } from '../../fix/check-setup.ts';
import { checkIsPushed, type PullRequestTarget } from '../../fix/pull-request.ts';
import { type FixRequest, findingsToFix, whyCriteriaStay } from '../../fix/request.ts';
import { type Fixed, runFix } from '../../fix/run-fix.ts';
import { sweepThenFix } from '../../fix/sweep-then-fix.ts';
import { type GitHub, openGitHub } from '../../github/client.ts';
import { type Issue, readIssue } from '../../github/issue.ts';
import { remoteOf } from '../../github/remote.ts';
import { digestOfFix } from '../../report/fix-digest.ts';
import { fixMarkdown } from '../../report/fix-markdown.ts';
import { digestText } from '../../report/terminal.ts';
import type { Criterion } from '../../results/review.ts';
import { summarize } from '../../results/summary.ts';
import type { Finding, Summary } from '../../results/summary-types.ts';
import { isSameBase } from '../../results/sweep.ts';
import { withReview } from '../../review/verdict/verdict.ts';
import { openRun, type RunOptions } from '../../run/run.ts';
import { fixFolder, stateFolder } from '../../state/folder.ts';
import { readComparisonData } from '../../state/history.ts';
import type { SweepRequest, SweepResult } from '../../sweep/run-sweep.ts';
import { SetupError } from '../../system/errors.ts';
import { printable } from '../../system/text.ts';
import { confirm } from '../ask.ts';
import { EXIT, interruptCode, interruptSignal } from '../exit.ts';
import { appendJobSummary } from '../final-summary.ts';
import { baseOf, type FoundFinding, findFinding, latestRuns } from '../find-finding.ts';
import { print, say, sayPlain, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

interface FixFlags extends ConfigFlag {
  flow?: string[];
  issue?: number;
  yes?: boolean;
  pr?: boolean;
  fresh?: boolean;
  until?: string;
  headed?: boolean;
}

export async function fix(ids: string[], flags: FixFlags): Promise<number> {
  const { flow: flows = [], issue: number, pr, fresh, until, headed } = flags;
  if (number && ids.length > 0)
    throw new SetupError(
      '--issue gets a branch of its own, so it cannot be combined with finding ids. Run fix separately for each.',
    );
  const signal = interruptSignal();
  const config = await loadConfig(flags.config, { until, headed, mayLackRoutes: true });
  config.warnings.forEach(warn);
  await checkCanFix(config);
  const github = number || pr ? await openGitHub({ projectDir: config.projectDir, signal, say: sayPlain }) : undefined;
  const pullRequest = github && pr ? await pullRequestTarget(config, github) : undefined;
  const request: FixRequest =
    github && number
      ? { issue: await trustedIssue(github, number, flags) }
      : { flows, ...findingsOf(config, ids, flows) };

  const { findings = [], issue } = request;
  if (findings.length + flows.length === 0 && !issue) {
    print(
      'There is nothing to fix. Warnings, dismissed findings, changed screenshots and the old errors of a review are fixed only by their ids.',
    );
    return EXIT.ok;
  }
  await using run = await openRun(config, 'fix', { signal, fresh, say: sayPlain });
  return printFixSummary(await runFix(run, { ...request, fresh, pullRequest }), config);
}

/** Runs `start --fix`. `printSweep` prints the sweep's summary, and returns the exit code of the sweep alone. */
export async function startAndFix(
  config: Config,
  { pr, ...request }: SweepRequest & RunOptions & { pr?: boolean; signal: AbortSignal },
  printSweep: (result: SweepResult) => number,
): Promise<number> {
  // Checked before the sweep, while the user is still at the terminal.
  await checkCanFix(config);
  const github = pr && (await openGitHub({ projectDir: config.projectDir, signal: request.signal, say: sayPlain }));
  const pullRequest = github ? await pullRequestTarget(config, github) : undefined;
  if (pullRequest) await checkIsPushed(config.projectDir, 'HEAD', pullRequest);

  await using run = await openRun(config, 'sweep', request);
  let sweepCode: number = EXIT.failed;
  const onSwept = (result: SweepResult): void => {
    sweepCode = printSweep(result);
  };
  const { sweep, fixed } = await sweepThenFix(run, { ...request, pullRequest, onSwept });
  if (!fixed) return sweepCode;
  const fixCode = printFixSummary(fixed, config);
  // Skipped routes are not fixed, so the sweep's exit code still applies even if every finding was fixed.
  return fixCode === EXIT.ok && sweep.counts.skipped > 0 ? sweepCode : fixCode;
}

/** The findings that the user has named. With no id and no flow, those of the latest sweep, comparison or review. */
function findingsOf(config: Config, ids: string[], flows: string[]): FixRequest {
  const paths = { ...config, state: stateFolder(config.stateDir) };
  if (ids.length + flows.length > 0) return requestOf(ids.map((id) => findFinding(id, paths)));
  const [sweep] = latestRuns(paths);
  const name = sweep.review ? 'review' : sweep.base ? 'comparison' : 'sweep';
  if (sweep.review || sweep.base) sayPlain(`Taking the findings of the latest ${name}.`);
  if (!sweep.finishedAt) warn(`The latest ${name} is not finished. Only what it has found so far is fixed.`);
  const summary = withReview(summarize(sweep, readComparisonData(config, warn)), sweep);
  return { sweep: sweep.id, findings: defaultFindings(summary), comparedWith: baseOf(sweep) };
}

/** Throws a `SetupError` if only criteria block a review, since "nothing to fix" would be untrue. */
export function defaultFindings(summary: Summary): Finding[] {
  const findings = findingsToFix(summary);
  const left = whyCriteriaStay(criteriaIn(summary));
  if (left && findings.length === 0) throw new SetupError(left);
  if (left) warn(left);
  return findings;
}

function criteriaIn({ review }: Summary): Criterion[] {
  return review ? [...review.criteria, ...review.suspicions] : [];
}

export function requestOf(found: FoundFinding[]): FixRequest {
  for (const { finding, summary } of found) {
    const criteria = criteriaIn(summary).filter(({ route = '' }) => finding.routes.includes(route));
    const left = criteria.length === finding.routes.length && whyCriteriaStay(criteria);
    if (left) throw new SetupError(left);
  }
  const [first, ...others] = found.filter(({ finding }) => finding.difference);
  if (first && !first.base)
    throw new SetupError(`The base that ${first.finding.id} differs from is not stored. Run: ${first.finding.command}`);
  const other = others.find(({ base }) => !isSameBase(base, first?.base));
  if (other)
    throw new SetupError(
      `${first?.finding.id} and ${other.finding.id} are differences from two different bases. Run fix separately for each.`,
    );
  return { findings: found.map(({ finding }) => finding), comparedWith: first?.base };
}

/** Reads a GitHub issue. Asks to confirm if its author lacks write access, as code written from it runs locally. */
async function trustedIssue(github: GitHub, number: number, { yes }: FixFlags): Promise<Issue> {
  const issue = await readIssue(github, number);
  if (!issue.isOpen) warn(`Issue ${number} is closed.`);
  if (issue.authorCanWrite || yes) return issue;
  const why = `Issue ${number} is by ${issue.author}, who does not have write access to the repository. claude would write code from its text, and that code would run on this machine.`;
  if (!process.stdin.isTTY) throw new SetupError(`${why} Read ${issue.url}, and add --yes.`);
  say(printable(`${`${issue.title}\n\n${issue.body}`.replace(/^/gm, '  | ')}\n\n${why}`));
  if (await confirm('Work on it?')) return issue;
  throw new SetupError('Nothing was done.');
}

async function pullRequestTarget({ projectDir }: Config, github: GitHub): Promise<PullRequestTarget> {
  return { github, remote: await remoteOf(projectDir) };
}

/** Prints the outcome of a fix, and returns the exit code. */
function printFixSummary({ fix, isBadSetup }: Fixed, config: Config): number {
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
