import { countSubjects, scopeOfNames } from '../../results/labels.ts';
import { addKnown, dateSchema, hasPassed, knownPath } from '../../state/known.ts';
import { SetupError } from '../../system/errors.ts';
import { cut, oneLine } from '../../system/text.ts';
import { EXIT } from '../exit.ts';
import { findFinding } from '../find-finding.ts';
import { print, shown } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

export async function dismiss(typed: string, flags: ConfigFlag & { reason: string; until?: string }): Promise<number> {
  const { until } = flags;
  const reason = flags.reason.trim();
  if (!reason) throw new SetupError('--reason is empty. Say why the finding can wait.');
  if (until !== undefined && !dateSchema.safeParse(until).success) {
    throw new SetupError(`--until is ${JSON.stringify(until)}; it must be a date such as 2027-01-31.`);
  }
  if (until && hasPassed(until)) throw new SetupError(`--until ${until} is in the past. Give today or a later day.`);

  const paths = await projectPaths(flags);
  const { finding } = findFinding(typed, paths);

  const message = cut(oneLine(finding.message), 200);
  addKnown(paths.configDir, { id: finding.id, reason, until, message, routes: finding.routes });
  print(`Known${until ? ` until ${until}` : ''}, on ${countSubjects(scopeOfNames(finding.routes))}: ${message}`);
  print(`Commit ${shown(knownPath(paths.configDir))} to share it. To undo this, remove the entry there.`);
  return EXIT.ok;
}
