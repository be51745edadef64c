import { visibleFiles } from '../agent/diff.ts';
import { Repository } from '../agent/repository.ts';
import { checkAccounts } from '../browser/auth/session-store.ts';
import { checkBrowsers } from '../browser/engines/check-browsers.ts';
import type { Config } from '../config/resolve.ts';
import { requireTestData } from '../config/test-data.ts';
import { newDriverContext } from '../drivers/driver-context.ts';
import { chromeOf } from '../flows/setup.ts';
import { Viewer } from '../flows/viewing/viewer.ts';
import { commitNamed } from '../git/commits.ts';
import { type ChangedFile, changedFiles } from '../git/diff.ts';
import { ensureApp } from '../recovery/ensure-app.ts';
import type { Usage } from '../results/job.ts';
import { askWithRetries } from '../run/ask-with-retries.ts';
import { openRun, type RunOptions } from '../run/run.ts';
import { readKnowledge } from '../state/knowledge.ts';
import { isBug, messageOf, SetupError } from '../system/errors.ts';
import { EntryChecker } from './check-entries.ts';
import { KnowledgeWriter, type StaleEntry } from './knowledge-writer.ts';
import { type LearnContext, learnTask } from './task.ts';

export interface LearnResult extends Pick<KnowledgeWriter, 'written' | 'removed' | 'drafts'> {
  /** claude's token usage and cost. Undefined if claude did not need to run. */
  usage?: Usage;
  /** Entries that a person wrote, and that name a route or file which no longer exists. */
  stale: string[];
  /** Why `learn` did not finish. The entries that it had written by then are saved. */
  problem?: string;
}

/** Has claude write the knowledge file, or bring it up to date. Rejects with a `SetupError` if it cannot start. */
export async function runLearn(config: Config, options: RunOptions): Promise<LearnResult> {
  requireTestData(config, 'learn');
  const repository = await Repository.open(config, 'learn');
  const changed = await changedSinceLastTime(config, repository, options);
  checkAccounts(config);
  await checkBrowsers(config, [chromeOf(config)]);

  await using run = await openRun(config, 'learn', options);
  const { signal } = run;
  await using _app = await ensureApp(config, signal, { say: run.say, lockChildren: run.children });
  const context = newDriverContext(config, run.state, run.children, run.redactor);
  await using viewer = new Viewer(context, signal);
  const writer = new KnowledgeWriter(config, new EntryChecker(config, repository, viewer));

  const ending = await update(changed, { ...context, run, repository, viewer, writer }).catch((error) => {
    if (isBug(error) || error instanceof SetupError) throw error;
    return { stale: [], problem: context.redact(messageOf(error)) };
  });
  return { ...ending, written: writer.written, removed: writer.removed, drafts: writer.drafts };
}

/** The files that have changed since the last `learn`. Undefined if claude has to look at the whole app. */
async function changedSinceLastTime(
  config: Config,
  repository: Repository,
  { say }: RunOptions,
): Promise<ChangedFile[] | undefined> {
  const { commit } = readKnowledge(config.configDir);
  const known = commit && (await commitNamed(commit, repository.root));
  if (commit && !known) say?.(`This repository does not have the commit ${commit}, so claude looks at all of the app.`);
  if (!known) return undefined;
  const files = visibleFiles(await changedFiles(repository.root, known), repository);
  // Of the runner's own files only the config counts, since it may have a new role or route.
  return files.filter(
    ({ path }) => !repository.isRunnersOwn(path) || path === repository.pathOf(config.configFile ?? ''),
  );
}

async function update(
  changed: ChangedFile[] | undefined,
  context: LearnContext,
): Promise<Pick<LearnResult, 'usage' | 'stale' | 'problem'>> {
  const { run, config, writer } = context;
  const writtenByPeople = (stale: StaleEntry[]): string[] =>
    stale.filter(({ isLearned }) => !isLearned).map(({ text }) => text);
  const stale = await writer.staleEntries();
  if (changed?.length === 0 && !stale.some(({ isLearned }) => isLearned)) return { stale: writtenByPeople(stale) };
  if (!Bun.which(config.claude.command))
    throw new SetupError(
      `The command ${config.claude.command} was not found. Install Claude Code, or set claude.command.`,
    );

  run.begin(
    changed
      ? 'claude looks at what has changed since the last learn.'
      : 'claude reads the source, and looks through the app.',
  );
  const asked = await askWithRetries(run, () => learnTask(changed, stale, context));
  return { ...asked, stale: writtenByPeople(stale) };
}
