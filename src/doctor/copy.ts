// Tries out the copy of the app that `fix` and `compare` work in. A sweep does not need a copy, so problems here are only risks.

import { Repository } from '../agent/repository.ts';
import type { Config } from '../config/resolve.ts';
import { withDirectDriver } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import { AppCopy } from '../copy/app-copy.ts';
import { takenPortIn, withRemedy } from '../copy/explain.ts';
import { checkSandbox, type Recipe, recipeOfFix } from '../copy/recipe.ts';
import { planRoutes } from '../planning/jobs.ts';
import type { Job } from '../results/job.ts';
import { SetupError } from '../system/errors.ts';
import { shortList } from '../system/text.ts';
import { type Check, fine, risk } from './check.ts';
import { sweepAside } from './rehearsal.ts';

const TOPIC = 'Copy for fix';
const MAX_ROUTES = 8;
const SHOWN_LINES = 12;

/** Starts a copy of the app and checks its pages and tests. The user's app must be running, for comparison. */
export async function* rehearseCopy(
  config: Config,
  signal: AbortSignal,
  say: (text: string) => void,
): AsyncGenerator<Check> {
  try {
    const { root, head: commit } = await Repository.open(config, 'fix');
    const recipe = recipeOfFix(config);
    await checkSandbox(recipe);
    await using copy = await AppCopy.open({
      config,
      recipe,
      root,
      commit,
      signal,
      say,
      redactor: createRedactor(config),
    });
    yield await checkPages(copy, config, recipe, signal);
    yield await checkTests(copy, config);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof SetupError)) throw error;
    yield risk(TOPIC, error.message);
  }
}

async function checkPages(copy: AppCopy, config: Config, recipe: Recipe, signal: AbortSignal): Promise<Check> {
  const { failure } = await copy.start();
  if (failure) return risk(TOPIC, withRemedy(failure, recipe));
  const jobs = [...new Map(planRoutes(copy.config).map((job) => [job.subject.name, job])).values()].slice(
    0,
    MAX_ROUTES,
  );
  const problem = jobs.length > 0 ? await problemOfCopy(copy, config, jobs, signal) : undefined;
  const takenPort = takenPortIn(copy.output);
  if (takenPort) return risk(TOPIC, takenPort);
  if (problem)
    return risk(TOPIC, withRemedy([problem, ...copy.output.split('\n').slice(-SHOWN_LINES)].join('\n').trim(), recipe));
  return recipe.sandbox
    ? fine(TOPIC, 'The latest commit starts in the sandbox. compare makes its copies the same way.')
    : risk(
        TOPIC,
        "The latest commit starts. fix.sandbox is false, so code that claude writes will have your account's rights.",
      );
}

async function checkTests(copy: AppCopy, { fix }: Config): Promise<Check> {
  const commands = [fix.verify].flat();
  if (commands.length === 0)
    return risk(TOPIC, "fix would run none of your tests. Set fix.verify, such as ['npm test'].");
  const { failure } = await copy.check(commands);
  return failure
    ? risk(TOPIC, `fix.verify fails in the copy: ${failure}`)
    : fine(TOPIC, `${shortList(commands)} passed in the copy.`);
}

/** Finds a failure that the copy has and the user's own app does not. */
async function problemOfCopy(
  copy: AppCopy,
  config: Config,
  jobs: Job[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const { sweep: copySweep, end } = await sweepAside(config, jobs, { signal, copy });
  if (end.ending !== 'finished') return end.detail;
  const failed = jobs.filter(({ id }) => copySweep.results.get(id)?.status === 'failed');
  if (failed.length === 0) return undefined;
  const { sweep: userSweep } = await sweepAside(withDirectDriver(config), failed, { signal });
  const known = new Set([...userSweep.results.values()].flatMap(({ failures = [] }) => failures.map(({ key }) => key)));
  const added = failed.flatMap(({ id, subject }) =>
    (copySweep.results.get(id)?.failures ?? [])
      .filter(({ key }) => !known.has(key))
      .map(({ message }) => `${subject.name} fails only in the copy: ${message}`),
  );
  return added[0];
}
