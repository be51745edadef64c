import { isCurrent } from '../../results/by-subject.ts';
import { countSubjects, kindsOfNames } from '../../results/labels.ts';
import { hasSteps } from '../../results/subject.ts';
import type { Finding, Summary } from '../../results/summary-types.ts';
import { addKnown, dateSchema, hasPassed, knownPath } from '../../state/known.ts';
import { SetupError } from '../../system/errors.ts';
import { cut, oneLine, shellQuote } from '../../system/text.ts';
import { EXIT } from '../exit.ts';
import { findFinding } from '../find-finding.ts';
import { print, shown } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

interface DismissFlags extends ConfigFlag {
  reason: string;
  until?: string;
  everywhere?: boolean;
}

export async function dismiss(typed: string, flags: DismissFlags): Promise<number> {
  const { until, everywhere } = flags;
  const reason = flags.reason.trim();
  if (!reason) throw new SetupError('--reason is empty. Say why the finding can wait.');
  if (until !== undefined && !dateSchema.safeParse(until).success) {
    throw new SetupError(`--until is ${JSON.stringify(until)}; it must be a date such as 2027-01-31.`);
  }
  if (until && hasPassed(until)) throw new SetupError(`--until ${until} is in the past. Give today or a later day.`);

  const paths = await projectPaths(flags);
  const { finding, summary } = findFinding(typed, paths);
  const { id, routes } = finding;
  const message = cut(oneLine(finding.message), 200);
  const seen = whatWasSeen(id, summary);
  addKnown(paths.configDir, { id, reason, until, message, routes: everywhere ? undefined : routes, seen });

  const where = everywhere ? 'everywhere' : `on ${countSubjects(kindsOfNames(routes, summary))}`;
  print(`Known${until ? ` until ${until}` : ''}, ${where}: ${message}`);
  if (!everywhere && isOnEveryPage(finding, summary)) {
    const flags = `--reason ${shellQuote(reason)}${until ? ` --until ${until}` : ''}`;
    print('Every page shows this finding, so a route or flow that you add later will fail on it. To cover those too:');
    print(`  claude-runner dismiss ${id} --everywhere ${flags}`);
  }
  print(`Commit ${shown(knownPath(paths.configDir))} to share it. To undo this, remove the entry there.`);
  return EXIT.ok;
}

/** The hashes of the values or screenshots that the finding's jobs showed, if it has any. */
function whatWasSeen(id: string, { results }: Summary): string[] | undefined {
  const occurrences = results.flatMap(({ findings }) => findings).filter((one) => one.id === id && isCurrent(one));
  const seen = occurrences.flatMap((one) => one.seen ?? []);
  return seen.length > 0 ? [...new Set(seen)] : undefined;
}

/** Whether every fully checked page has the finding, which suggests that it comes from the shared layout. */
function isOnEveryPage({ routes }: Finding, { results }: Summary): boolean {
  const pages = results.filter((job) => !hasSteps(job.subject) && job.status !== 'skipped' && !job.incomplete);
  return routes.length > 1 && pages.length > 0 && pages.every(({ subject }) => routes.includes(subject.name));
}
