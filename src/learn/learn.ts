import { visibleFiles } from '../agent/diff.ts';
import { Repository } from '../agent/repository.ts';
import { checkAccounts } from '../browser/auth/session-store.ts';
import { checkBrowsers } from '../browser/engines/check-browsers.ts';
import { type Config, withoutExtension } from '../config/resolve.ts';
import { requireTestData } from '../config/test-data.ts';
import type { DriverContext } from '../drivers/driver.ts';
import { newDriverContext } from '../drivers/driver-context.ts';
import { chromeOf } from '../flows/flow-driver.ts';
import { Viewer } from '../flows/viewing/viewer.ts';
import { commitNamed } from '../git/commits.ts';
import { type ChangedFile, changedFiles } from '../git/diff.ts';
import { ensureApp } from '../recovery/ensure-app.ts';
import type { Usage } from '../results/job.ts';
import { askWithRetries } from '../run/ask-with-retries.ts';
import { openRun, type Run, type RunOptions } from '../run/run.ts';
import { readKnowledge } from '../state/knowledge.ts';
import { isBug, messageOf, SetupError } from '../system/errors.ts';
import { EntryChecker } from './check-entries.ts';
import { KnowledgeWriter, type Stale } from './knowledge-writer.ts';
import { learnTask } from './task.ts';

export interface Learnt extends Pick<KnowledgeWriter, 'written' | 'removed' | 'drafts'> {
  /** Missing if claude was not needed. */
  usage?: Usage;
  /** The entries of people's that name something that does not exist. */
  stale: string[];
  /** Why it did not get to the end. What it had written is saved. */
  problem?: string;
}

export interface LearnContext extends DriverContext {
  repository: Repository;
  viewer: Viewer;
  writer: KnowledgeWriter;
  run: Run;
}

/** Has claude write the knowledge file, or bring it up to date. Rejects with a `SetupError` if it cannot start. */
export async function runLearn(config: Config, options: RunOptions): Promise<Learnt> {
  requireTestData(config, 'learn');
  const repository = await Repository.open(config, 'learn');
  const changed = await changedSinceLastTime(config, repository, options);
  checkAccounts(config);
  await checkBrowsers(withoutExtension(config), [chromeOf(config)]);

  await using run = await openRun(config, 'learn', options);
  const { signal } = run;
  await using _app = await ensureApp(config, signal, run.say, run.children);
  const context = newDriverContext(config, run.state, run.children, run.redactor);
  await using viewer = new Viewer(context, signal);
  const writer = new KnowledgeWriter(config, new EntryChecker(config, repository, viewer));

  const ending = await update(changed, { ...context, run, repository, viewer, writer }).catch((error) => {
    if (isBug(error) || error instanceof SetupError) throw error;
    return { stale: [], problem: context.redact(messageOf(error)) };
  });
  return { ...ending, written: writer.written, removed: writer.removed, drafts: writer.drafts };
}

/** Undefined if all of the app has to be looked at. */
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
  // The config may have gained a role or a route.
  return files.filter(
    ({ path }) => !repository.isRunnersOwn(path) || path === repository.pathOf(config.configFile ?? ''),
  );
}

async function update(
  changed: ChangedFile[] | undefined,
  context: LearnContext,
): Promise<Pick<Learnt, 'usage' | 'stale' | 'problem'>> {
  const { run, config, writer } = context;
  const ofPeople = (stale: Stale[]): string[] => stale.filter(({ isLearnt }) => !isLearnt).map(({ text }) => text);
  const stale = await writer.staleEntries();
  if (changed?.length === 0 && !stale.some(({ isLearnt }) => isLearnt)) return { stale: ofPeople(stale) };
  if (!Bun.which(config.claude.command))
    throw new SetupError(
      `The command ${config.claude.command} was not found. Install Claude Code, or set claude.command.`,
    );

  run.begin(changed ? 'claude looks at what has changed.' : 'claude reads the source, and looks through the app.');
  const asked = await askWithRetries(run, () => learnTask(changed, stale, context));
  return { ...asked, stale: ofPeople(stale) };
}
