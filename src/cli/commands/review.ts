import { dirname } from 'node:path';
import { Repository } from '../../agent/repository.ts';
import { findConfigFile, loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/resolve.ts';
import { readCriteria } from '../../criteria/folder.ts';
import { describeItem } from '../../flows/files/flow.ts';
import { git } from '../../git/run-git.ts';
import { type GitHub, openGitHub } from '../../github/client.ts';
import { postReview } from '../../github/post-review.ts';
import { markdownOf } from '../../report/markdown.ts';
import { digestOf } from '../../report/sweep-digest.ts';
import { digestText, terminalReporter } from '../../report/terminal.ts';
import { checkConfigOfFork } from '../../review/fork.ts';
import { localChange } from '../../review/local-change.ts';
import { deriveForChange, openReview, type ReviewRequest } from '../../review/open-review.ts';
import { pullRequestChange } from '../../review/pull-request-change.ts';
import { type Reviewed, runReview } from '../../review/run-review.ts';
import { openRun, type RunOptions } from '../../run/run.ts';
import { reviewFolder } from '../../state/folder.ts';
import { SetupError } from '../../system/errors.ts';
import { printable, shellQuote } from '../../system/text.ts';
import { EXIT, interruptCode, interruptSignal } from '../exit.ts';
import { appendJobSummary } from '../final-summary.ts';
import { print, sayPlain, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

interface ReviewFlags extends ConfigFlag {
  pr?: number;
  base?: string;
  intent?: string;
  baseline?: string;
  plan?: boolean;
  criteria?: string;
  keep?: boolean;
  post?: boolean;
  fresh?: boolean;
  url?: string;
  headed?: boolean;
}

const EXIT_OF_VERDICT = { pass: EXIT.ok, block: EXIT.failed, incomplete: EXIT.halted };

export async function review(flags: ReviewFlags): Promise<number> {
  const { pr, post, plan, criteria, fresh, baseline, keep } = flags;
  if (post && !pr) throw new SetupError('--post needs the pull request to post to. Add --pr and its number.');
  const signal = interruptSignal();
  const gitHubAt = (projectDir: string): Promise<GitHub> => openGitHub({ projectDir, signal, say: sayPlain });
  const checked = pr ? await checkConfigOf(pr, findConfigFile(flags.config), gitHubAt) : undefined;
  const config = await loadConfig(flags.config, { appUrl: flags.url, headed: flags.headed, mayLackRoutes: true });
  const repository = await Repository.open(config, 'A review');
  const known = checked?.root === repository.root ? checked.github : undefined;
  const github = pr ? (known ?? (await gitHubAt(config.projectDir))) : undefined;
  const change =
    github && pr
      ? await pullRequestChange(github, pr, repository, { config, needsApp: !plan })
      : await localChange(repository, flags.base, flags.intent);
  const request = { change, repository, criteria, fresh, signal, say: sayPlain };
  if (plan) return writePlan(config, request);

  const hasUrl = flags.url !== undefined;
  const reviewed = await runReview(config, { ...request, baseline, keep, hasUrl, listeners: [terminalReporter()] });
  const { summary, kept } = reviewed;
  print(`\n${digestText(digestOf(summary), process.stdout)}\n`);
  for (const line of kept) print(printable(line));
  print(`Report: ${shown(reviewFolder(config.stateDir).report)}`);
  if (summary.state !== 'finished')
    sayPlain(`The review is ${summary.state}. ${summary.detail ?? ''}\nNext: the same command resumes it.`);
  appendJobSummary(markdownOf(summary));
  if (github && pr && post && !signal.aborted) await postTo(github, pr, reviewed);
  return interruptCode() ?? EXIT_OF_VERDICT[reviewed.review.verdict];
}

/** The config is code, so a fork's changes to it are looked for before it is loaded. Undefined if it is not in git. */
async function checkConfigOf(
  pr: number,
  configFile: string,
  gitHubAt: (dir: string) => Promise<GitHub>,
): Promise<{ root: string; github: GitHub } | undefined> {
  const root = await git(dirname(configFile), 'rev-parse', '--show-toplevel');
  if (!root) return undefined;
  const github = await gitHubAt(root);
  await checkConfigOfFork(configFile, root, github, pr);
  return { root, github };
}

async function writePlan(config: Config, request: ReviewRequest & RunOptions): Promise<number> {
  await using run = await openRun(config, 'review', request);
  const context = openReview(run, request);
  const { problem } = await deriveForChange(context);
  for (const { name, title, question, flow, isSuspicion } of readCriteria(config, context.policy)) {
    const lines = question ? [`Open question: ${question}`] : (flow?.text?.items.map(describeItem) ?? []);
    print(
      printable(
        [`\n${title} (${name}${isSuspicion ? ', for a bug that claude suspects' : ''})`, ...lines].join('\n  '),
      ),
    );
  }
  if (problem) {
    run.say(`No criteria were derived. ${problem}`);
    return interruptCode() ?? EXIT.halted;
  }
  const own = request.criteria ? ` --criteria ${shellQuote(request.criteria)}` : '';
  print(`\nThe criteria are in ${shown(context.policy.dir)}.`);
  print(`Next: check and correct the criteria, and run claude-runner review ${request.change.flag}${own}`);
  return EXIT.ok;
}

/** A failure to post is only a warning, so that the exit code always reflects the verdict. */
async function postTo(github: GitHub, number: number, { review, summary, stance }: Reviewed): Promise<void> {
  const posted = await postReview(github, {
    number,
    commit: review.change.commit,
    body: markdownOf(summary),
    stance,
  }).catch((error: unknown) => {
    if (error instanceof SetupError) return { as: 'nothing', text: error.message, url: undefined };
    throw error;
  });
  const instead = process.env.GITHUB_STEP_SUMMARY ? "the job's summary" : 'review.md, beside the report';
  if (posted.as === 'nothing') warn(`${posted.text} The review is in ${instead}.`);
  else print(printable(`${posted.text} ${posted.url ?? ''}`.trim()));
}
