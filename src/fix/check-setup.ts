import { Repository } from '../agent/repository.ts';
import type { Config } from '../config/resolve.ts';
import { withDirectDriver } from '../config/resolve.ts';
import { checkSandbox, recipeOfFix } from '../copy/recipe.ts';
import { teamPolicy } from '../flows/policy.ts';
import { checkCanSign } from '../git/commits.ts';
import { checkSetup, jobKinds } from '../planning/job-kinds.ts';
import { planJobs } from '../planning/jobs.ts';
import { readKnowledge } from '../state/knowledge.ts';
import { SetupError } from '../system/errors.ts';
import { checkCanBranch } from './branch.ts';

/** The checks that need no copy of the app, so that `--fix` can make them before its sweep. Rejects with a `SetupError`. */
export async function checkCanFix(config: Config): Promise<void> {
  const { root } = await Repository.open(config, 'fix');
  await checkCanBranch(root);
  await checkSandbox(recipeOfFix(config));
  readKnowledge(config.configDir);
  if (!Bun.which(config.claude.command))
    throw new SetupError(
      `The command ${config.claude.command} was not found. Install Claude Code, or set claude.command.`,
    );
  // The copy does not exist yet, and will run on this machine.
  const copyConfig = { ...withDirectDriver(config), appUrl: 'http://localhost' };
  const policies = { flows: teamPolicy(config, { useClaude: false }) };
  await checkSetup(jobKinds(copyConfig, policies), planJobs(copyConfig));
  await checkCanSign(root);
}
