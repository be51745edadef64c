import { relative } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../agent/repository.ts';
import { isLocal } from '../config/dev-command.ts';
import type { Config } from '../config/resolve.ts';
import { commitNamed } from '../git/commits.ts';
import { git } from '../git/run-git.ts';
import type { ReviewPlan } from '../results/review.ts';
import { stateFolder } from '../state/folder.ts';
import { historyFiles, readBaseline } from '../state/history.ts';
import { SetupError } from '../system/errors.ts';
import { readJson } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { day, shellQuote } from '../system/text.ts';
import type { Change } from './change.ts';

export interface ReviewBaseline {
  /** The path of the baseline's `summary.json`. Missing if the review has no baseline. */
  file?: string;
  facts?: ReviewPlan['baseline'];
  notes: string[];
}

/** The fields of a `summary.json` that say which code was swept, and how much of the app. */
const originSchema = z.object({
  commit: z.string().optional(),
  uncommitted: z.array(z.string()).optional(),
  appUrl: z.string().optional(),
  driver: z.string().optional(),
  state: z.string().optional(),
  startedAt: z.iso.datetime().optional(),
  pending: z.array(z.object({ routes: z.array(z.string()) })).default([]),
  shard: z.unknown().optional(),
  review: z.unknown().optional(),
});
type Origin = z.infer<typeof originSchema>;

/** The baseline of a review that runs the base by itself. Its results come once the change has been swept. */
export function runningBaseline({ facts, base }: Change): ReviewBaseline {
  return {
    facts: { name: `${facts.base} at ${base.start?.slice(0, 7)}, which the runner started`, pending: [] },
    notes: [],
  };
}

/** Validates the `--baseline` file. It must not be a sweep of the change, whose errors would count as old. */
export async function givenBaseline(
  file: string,
  config: Config,
  change: Change,
  repository: Repository,
): Promise<ReviewBaseline> {
  readBaseline(file);
  const origin = readJson(file, originSchema) ?? { pending: [] };
  const { commit = '', shard, review } = origin;
  const isOfChange = change.ownCommits.includes(commit) || (await isOffBase(commit, change, repository));
  const unsuitable = review
    ? 'a review'
    : isOfChange
      ? `a commit that is not on ${change.facts.base}`
      : shard
        ? 'one shard'
        : undefined;
  if (unsuitable)
    throw new SetupError(`--baseline ${file} comes from ${unsuitable}. Give a whole sweep of ${change.facts.base}.`);
  // This gives a note instead of an error, since the uncommitted edit may just have been build output.
  if (holdsChange(origin, change, repository))
    return {
      notes: [`${file} is not used as the baseline: a file of the change had uncommitted edits during that sweep.`],
    };
  const isOfBase = !commit || commit === (change.base.start ?? change.base.latest);
  const sameAddress =
    'The baseline was swept at the same address as this review. If the change was already deployed there, its errors count as old.';
  const notes = [
    ...(isOfBase ? [] : [otherCommitNote(commit)]),
    ...(mayBeOfPreview(origin, config) ? [sameAddress] : []),
  ];
  return { file, facts: factsOf(origin), notes };
}

/** Finds a review's baseline in the history: the latest finished sweep of the commit that the change is based on. */
export function storedBaseline(config: Config, change: Change, repository: Repository): ReviewBaseline {
  const { start, latest } = change.base;
  const sweeps = historyFiles(stateFolder(config.stateDir)).flatMap((file) => {
    const origin = readJson(file, originSchema);
    const isWhole = origin?.state === 'finished' && origin.pending.length === 0 && !origin.shard;
    const isOfBase = origin?.uncommitted && !holdsChange(origin, change, repository);
    return isWhole && isOfBase && origin.driver === config.driver ? [{ file, origin }] : [];
  });
  const ofBase = [start, latest].flatMap((commit) => sweeps.filter(({ origin }) => commit && origin.commit === commit));
  const found = ofBase.find(({ origin }) => !mayBeOfPreview(origin, config));
  if (found) {
    const isLater = start && found.origin.commit !== start;
    return { file: found.file, facts: factsOf(found.origin), notes: isLater ? [otherCommitNote(latest)] : [] };
  }
  const base = `${change.facts.base} at ${(start ?? latest).slice(0, 7)}`;
  if (ofBase[0]) {
    const flag = `--baseline ${shellQuote(relative('.', ofBase[0].file))}`;
    const doubt = `The sweep of ${base} used the same address as this review, where the change may already have been deployed.`;
    return { notes: [`${doubt} If that sweep did test ${change.facts.base}, give ${flag}`] };
  }
  return {
    notes: [`No finished sweep of ${base} is stored. To have a baseline, sweep that commit, or give --baseline.`],
  };
}

/** Whether a sweep used the review's own remote URL. The change may have been deployed there, whatever the checkout. */
function mayBeOfPreview({ appUrl }: Origin, config: Config): boolean {
  return appUrl === config.appUrl && !isLocal(appUrl);
}

/** Whether the commit is not on the base branch, like a pre-rebase commit of the change. False if git cannot tell. */
async function isOffBase(commit: string, { base, facts }: Change, { root }: Repository): Promise<boolean> {
  const isWhole = (await git(root, 'rev-parse', '--is-shallow-repository')) === 'false';
  const named = await Promise.all(
    [base.latest, facts.base, `origin/${facts.base}`].map((name) => commitNamed(name, root)),
  );
  const tips = named.filter((tip) => tip !== undefined);
  const known = isWhole && tips.length > 0 && commit && (await commitNamed(commit, root));
  return Boolean(known && (await git(root, 'rev-list', '--max-count=1', known, '--not', ...tips)));
}

/** Whether a file of the reviewed change had uncommitted edits during that sweep. */
function holdsChange({ uncommitted = [] }: Origin, { files }: Change, repository: Repository): boolean {
  const paths = files.flatMap(({ path, formerPath = path }) => [path, formerPath]);
  return paths.some((path) => !repository.isRunnersOwn(path) && uncommitted.some((place) => isWithin(path, place)));
}

function factsOf({ commit, startedAt, pending }: Origin): ReviewBaseline['facts'] {
  const name = `the sweep${commit ? ` of ${commit.slice(0, 7)}` : ''}${startedAt ? ` from ${day(startedAt)}` : ''}`;
  return { name, pending: pending.flatMap(({ routes }) => routes) };
}

function otherCommitNote(commit: string): string {
  return `The baseline was swept at ${commit.slice(0, 7)}, but the change starts from another commit. An error that only one of the two commits has may wrongly count as new or old.`;
}
