import { commitOfCheckout } from '../../compare/compared-code.ts';
import { openVersions } from '../../compare/open-versions.ts';
import type { Versions } from '../../compare/version.ts';
import { isLocal } from '../../config/dev-command.ts';
import { checkSandbox, type Recipe, recipeOfCompare, recipeOfFix } from '../../copy/recipe.ts';
import { commitNamed } from '../../git/commits.ts';
import { SetupError } from '../../system/errors.ts';
import { cut, oneLine } from '../../system/text.ts';
import { checkAppOfFork } from '../fork.ts';
import type { ReviewContext } from '../open-review.ts';

/** Both versions of the app, or else a note that says why the review has to do without the base. */
export interface StartedBase {
  versions?: Versions & AsyncDisposable;
  note?: string;
}

/** Starts the base and the change, each in a copy of the app. `hasUrl` means that `--url` names the app to review. */
export async function startBase(context: ReviewContext, hasUrl = false): Promise<StartedBase> {
  const { run, config, repository, change } = context;
  if (change.facts.files === 0 && !change.isCut) return {};
  try {
    const base = await commitOfBase(context, hasUrl);
    const commits = { base, head: await commitOfCheckout(config, repository) };
    return { versions: await openVersions(run, { root: repository.root, recipe: await recipeOf(context), commits }) };
  } catch (error) {
    if (!(error instanceof SetupError) || run.signal.aborted) throw error;
    await checkAppOfFork(context, error.message);
    const note = `The change was not compared with ${change.facts.base}, so a wrong value on a healthy page goes unseen.`;
    run.say(`${note} ${error.message}`);
    return { note: `${note} ${cut(oneLine(run.redactor.redact(error.message)), 450)}` };
  }
}

/** Rejects with a `SetupError` if the runner cannot run both versions from this checkout. */
async function commitOfBase({ config, repository, change }: ReviewContext, hasUrl: boolean): Promise<string> {
  if (hasUrl || !isLocal(config.appUrl))
    throw new SetupError(`The runner does not start the app at ${config.appUrl}, and so cannot start its base.`);
  if (!config.devServer && !config.fix.devCommand)
    throw new SetupError('The config has no start command. Set devServer.command.');
  const commit = change.base.start && (await commitNamed(change.base.start, repository.root));
  if (commit) return commit;
  throw new SetupError('This clone lacks the commit that the change starts from. Fetch the history.');
}

/** A fork's code is not the user's own, so its set-up and its server run in the sandbox, as claude's code does. */
async function recipeOf({ config, change }: ReviewContext): Promise<Recipe> {
  if (!change.forkDiff) return recipeOfCompare(config);
  const recipe = recipeOfFix(config);
  await checkSandbox(recipe, "The copy of a fork's pull request runs");
  return recipe;
}
