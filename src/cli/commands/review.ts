import { Repository } from '../../agent/repository.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/resolve.ts';
import { readCriteria } from '../../criteria/folder.ts';
import { describeItem } from '../../flows/files/flow.ts';
import { type GitHub, openGitHub } from '../../github/client.ts';
import { postReview } from '../../github/post-review.ts';
import { markdownOf } from '../../report/markdown.ts';
import { digestOf } from '../../report/sweep-digest.ts';
import { digestText, terminalReporter } from '../../report/terminal.ts';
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
  const config = await loadConfig(flags.config, { appUrl: flags.url, headed: flags.headed, mayLackRoutes: true });
  const repository = await Repository.open(config, 'A review');
  const github = pr ? await openGitHub({ projectDir: config.projectDir, signal, say: sayPlain }) : undefined;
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
