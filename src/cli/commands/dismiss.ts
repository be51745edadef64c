import { SetupError } from '../../config/setup-error.ts';
import { summarize } from '../../results/summary.ts';
import { cut, oneLine, plural } from '../../results/wording.ts';
import { addKnown, dateSchema, hasPassed, knownPath } from '../../state/known.ts';
import { EXIT } from '../exit.ts';
import { type ConfigFlag, latestSweep, shown, whereabouts } from '../whereabouts.ts';

export async function dismiss(typed: string, flags: ConfigFlag & { reason: string; until?: string }): Promise<number> {
  const { until } = flags;
  const reason = flags.reason.trim();
  if (!reason) throw new SetupError('--reason is empty. Say why the finding can wait.');
  if (until !== undefined && !dateSchema.safeParse(until).success) {
    throw new SetupError(`--until is ${JSON.stringify(until)}; it must be a date such as 2027-01-31.`);
  }
  if (until && hasPassed(until)) throw new SetupError(`--until ${until} is in the past. Give today or a later day.`);

  const place = await whereabouts(flags);
  const id = typed
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, '');
  const finding = summarize(latestSweep(place)).findings.find((one) => one.id === id);
  if (!finding) throw new SetupError(`The latest sweep has no finding ${typed}. claude-runner report lists their ids.`);

  const message = cut(oneLine(finding.message), 200);
  addKnown(place.configDir, { id, reason, until, message, routes: finding.routes });
  console.log(`Known${until ? ` until ${until}` : ''}, on ${plural(finding.routes.length, 'route')}: ${message}`);
  console.log(`Commit ${shown(knownPath(place.configDir))} to share it. To undo this, remove the entry there.`);
  return EXIT.ok;
}
