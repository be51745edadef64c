// Diffs are read as lists of files. GitHub refuses a large diff in one piece (406), but still lists its files.

import type { ChangedFile } from '../git/diff.ts';
import type { GitHub } from './client.ts';
import { GitHubRefusal, unlessRefused } from './errors.ts';
import { noSuchPullRequest } from './pull-request.ts';

export interface Diff {
  files: ChangedFile[];
  /** Whether files are missing because the diff is over GitHub's limits. */
  isCut: boolean;
}

interface FileData {
  filename: string;
  previous_filename?: string;
  status: string;
  patch?: string;
}

const MAX_FILES_OF_PULL_REQUEST = 3000;
const MAX_FILES_OF_COMPARISON = 300;

export async function readDiff(github: GitHub, number: number): Promise<Diff> {
  const { api, repository } = github;
  const pull = { ...repository, pull_number: number };
  const files: ChangedFile[] = [];
  try {
    for await (const { data } of api.paginate.iterator(api.pulls.listFiles, { ...pull, per_page: 100 })) {
      files.push(...data.map(changedFile));
    }
  } catch (error) {
    if (error instanceof GitHubRefusal && error.status === 404) throw noSuchPullRequest(github, number);
    return cutShort(github, files, error);
  }
  if (files.length < MAX_FILES_OF_PULL_REQUEST) return { files, isCut: false };
  return { files, isCut: (await api.pulls.get(pull)).data.changed_files > files.length };
}

/** Undefined if GitHub no longer knows `from`, or `to` does not descend from it, as after a forced push. */
export async function readDiffBetween(github: GitHub, from: string, to: string): Promise<Diff | undefined> {
  // Only the commits are paginated. The first page lists all the files.
  const comparison = { ...github.repository, basehead: `${from}...${to}`, per_page: 1 };
  try {
    const found = await unlessRefused([404], github.api.repos.compareCommitsWithBasehead(comparison));
    if (!found || found.data.behind_by > 0) return undefined;
    const files = (found.data.files ?? []).map(changedFile);
    return { files, isCut: files.length >= MAX_FILES_OF_COMPARISON };
  } catch (error) {
    return cutShort(github, [], error);
  }
}

/** Returns the files read so far if `error` means that the diff is too large for GitHub. Rethrows any other error. */
function cutShort({ say }: GitHub, files: ChangedFile[], error: unknown): Diff {
  if (!(error instanceof GitHubRefusal && [406, 422].includes(error.status))) throw error;
  say(`The diff is too large to be read in full. ${error.message}`);
  return { files, isCut: true };
}

function changedFile({ filename, previous_filename, status, patch }: FileData): ChangedFile {
  return { path: filename, formerPath: previous_filename, status, patch };
}
