// Finds set-up problems before any money is spent on claude, such as a package missing from the copy of the app.
import { Repository } from '../agent/repository.ts';
import { type Config, withDirectDriver } from '../config/resolve.ts';
import { withRemedy } from '../copy/explain.ts';
import { checkSandbox, recipeOfFix } from '../copy/recipe.ts';
import { teamPolicy } from '../flows/policy.ts';
import { checkCanSign } from '../git/commits.ts';
import { checkSetup, jobKinds } from '../planning/job-kinds.ts';
import { planJobs } from '../planning/jobs.ts';
import { hasSteps } from '../results/subject.ts';
import { stateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { readKnowledge } from '../state/knowledge.ts';
import { SetupError } from '../system/errors.ts';
import { cut, shortList } from '../system/text.ts';
import { checkCanBranch } from './branch.ts';
import type { FixContext } from './context.ts';
import { sweepCopy } from './sweep-copy.ts';

const MAX_SAMPLES = 3;
const SHOWN_LINES = 12;

/** Checks that `fix` can start, or rejects with a `SetupError`. Needs no copy of the app, so `--fix` runs it first. */
export async function checkCanFix(config: Config): Promise<void> {
  const { root } = await Repository.open(config, 'fix');
  await checkCanBranch(root);
  await checkSandbox(recipeOfFix(config));
  readKnowledge(config.configDir);
  if (!Bun.which(config.claude.command))
    throw new SetupError(
      `The command ${config.claude.command} was not found. Install Claude Code, or set claude.command.`,
    );
  // The copy of the app has no URL yet, but will run on this machine, so localhost stands in for it.
  const copyConfig = withDirectDriver(config, 'http://localhost');
  const policies = { flows: teamPolicy(config, { useClaude: false }) };
  await checkSetup(jobKinds(copyConfig, policies), planJobs(copyConfig));
  await checkCanSign(root);
}

/** Rejects with a `SetupError` unless the copy of the app starts and serves one of a few sample routes. */
export async function checkCopyWorks(context: FixContext): Promise<void> {
  const { app, record } = context;
  record.begin(`Starting the app in its copy, at ${app.config.appUrl}.`);
  const { failure } = await app.start();
  if (failure) throw setupError(context, failure);

  const { routes, havePassed } = sampleRoutes(context);
  if (routes.length === 0) return;
  let firstError: string | undefined;
  for (const route of routes) {
    const error = await errorOf(context, route, havePassed);
    if (error === undefined) return;
    firstError ??= error;
  }
  const what = havePassed ? 'passed in your checkout, but not in the copy' : 'cannot be opened in the copy';
  const lines = [`${shortList(routes)} ${what}: ${firstError}`, "The dev server's output:", ...excerpt(app.output)];
  throw setupError(context, lines.join('\n'));
}

/** A few routes that show whether the app's copy works: ones that last passed, or else the config's first. */
function sampleRoutes({ config, record }: FixContext): { routes: string[]; havePassed: boolean } {
  const sweep = readSweep(stateFolder(config.stateDir).journal, () => {});
  const passed = [...(sweep?.jobs.values() ?? [])].filter(({ id }) => sweep?.results.get(id)?.status === 'passed');
  const routes = sweep
    ? passed.flatMap(({ subject }) => (hasSteps(subject) ? [] : subject.name))
    : Object.values(config.routes).flatMap((section) => section.map(({ path }) => path));
  const unrelated = routes.filter((route) => !record.pending.some((item) => item.routes.includes(route)));
  return { routes: [...new Set(unrelated)].slice(0, MAX_SAMPLES), havePassed: sweep !== undefined };
}

/** The route's first error in the copy of the app, if any. Without `mustPass`, only HTTP 5xx counts as an error. */
async function errorOf(context: FixContext, route: string, mustPass: boolean): Promise<string | undefined> {
  const swept = await sweepCopy(context, { routes: [route], failFast: true });
  if (swept.down !== undefined) return swept.down;
  const results = swept.seen.map(({ result }) => result);
  const isBroken = results.every(({ status, httpStatus = 0 }) => (mustPass ? status !== 'passed' : httpStatus >= 500));
  return isBroken ? results[0]?.errors[0] : undefined;
}

function excerpt(output: string): string[] {
  const lines = output.split('\n').map((line) => cut(line, 200));
  return lines.length > 2 * SHOWN_LINES ? [...lines.slice(0, SHOWN_LINES), '…', ...lines.slice(-SHOWN_LINES)] : lines;
}

function setupError({ config }: FixContext, detail: string): SetupError {
  return new SetupError(withRemedy(detail, recipeOfFix(config)));
}
