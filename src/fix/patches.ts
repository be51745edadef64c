// Prepares a patch's diff and screenshots for the reports.
import { changedPaths } from '../git/diff.ts';
import type { FixItem, Patch } from '../results/fix.ts';
import type { Attachment } from '../results/job.ts';
import { ArtifactStore, newToken } from '../state/artifacts.ts';
import { cut } from '../system/text.ts';
import type { FixContext } from './context.ts';
import type { CopyObservation } from './proof/observation.ts';

export type UnjudgedPatch = NonNullable<FixItem['unjudged']>;

const MAX_DIFF_LENGTH = 100_000;

export async function diffForReports(context: FixContext, tree: string): Promise<string> {
  return cut(await maskedDiff(context, tree), MAX_DIFF_LENGTH);
}

export function toStoredPatch({ subject, explanation, diff, transcript }: UnjudgedPatch): Patch {
  return { subject, explanation, diff, transcript, refusals: [] };
}

/** The stored form of a refused patch. Also saves a file for `git apply`, in case the user wants it anyway. */
export async function refusedPatch(context: FixContext, patch: UnjudgedPatch, refusals: string[]): Promise<Patch> {
  const { state, redactor } = context.run;
  const diff = patch.diff && `${await maskedDiff(context, patch.tree)}\n`;
  const [file] = new ArtifactStore(state).attach(newToken(), 'refused', 'patch', diff);
  return { ...toStoredPatch(patch), file, refusals: refusals.map(redactor.redact) };
}

export function keepScreenshot(
  { run }: FixContext,
  name: 'before' | 'after',
  job?: CopyObservation,
): Attachment | undefined {
  return new ArtifactStore(run.state).attach(newToken(), name, 'jpg', job?.screenshot)[0];
}

/** The diff of a tree, with secrets masked. A file that may hold secrets, such as `.env`, is listed by name only. */
export async function maskedDiff(context: FixContext, tree: string, from = context.record.fix.head): Promise<string> {
  const { run, root, app, repository } = context;
  const hidden = (await changedPaths(root, from, tree)).filter((path) => repository.isHidden(path));
  const parts = [
    await app.worktree.diff(from, tree, hidden),
    ...hidden.map((path) => `diff --git a/${path} b/${path}`),
  ];
  return run.redactor.redact(parts.filter(Boolean).join('\n'));
}
