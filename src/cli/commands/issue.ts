import { openGitHub } from '../../github/client.ts';
import { fileIssues } from '../../github/file-issue.ts';
import { issueTextOf } from '../../report/issue-text.ts';
import { idsOf } from '../../results/finding-id.ts';
import { EXIT, interruptSignal } from '../exit.ts';
import { findFinding } from '../find-finding.ts';
import { print, say } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

const WORDS = { filed: 'Filed', open: 'Already filed', closed: 'Already filed, and closed' };

export async function issue(ids: string[], flags: ConfigFlag): Promise<number> {
  const paths = await projectPaths(flags);
  const drafts = ids
    .map((typed) => findFinding(typed, paths))
    .map(({ finding, failure, summary }) => ({ ids: idsOf(failure), ...issueTextOf(finding, failure, summary) }));

  const github = await openGitHub({ projectDir: paths.configDir, signal: interruptSignal(), say });
  for await (const { id, state, url } of fileIssues(github, drafts)) print(`[${id}] ${WORDS[state]}: ${url}`);
  return EXIT.ok;
}
