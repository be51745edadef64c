// Reproduces a finding of `compare`, and checks whether a patch removes it, by comparing the copy with the base.
import type { Base } from '../../results/events.ts';
import type { FixItem } from '../../results/fix.ts';
import type { Job } from '../../results/job.ts';
import { describeBase } from '../../results/labels.ts';
import { type FixContext, Halt } from '../context.ts';
import { type CopyComparison, compareInCopy } from './compare-in-copy.ts';
import { type Compared, sightingsIn } from './compared.ts';

interface Request {
  /** The comparison that has shown the differences. The probes that showed them are carried out again. */
  earlier?: Compared;
  /** Compares all routes and flows, and not only those of the differences. */
  isWhole?: boolean;
  mustFinish?: boolean;
}

/** The differences from the base that a patch may yet fix. */
export function openDifferences({ record }: FixContext): FixItem[] {
  return record.fix.items.filter(({ isDifference, status }) => isDifference && /^(pending|not-fixed)$/.test(status));
}

/** The base of the comparison that the findings come from. Only for a fix that has such findings. */
export function baseOf({ record }: FixContext): Base {
  return record.fix.comparedWith as Base;
}

/** Compares a tree with the base. Throws a `Halt` if the base is down, since that says nothing about the tree. */
export async function compareWithBase(
  context: FixContext,
  head: string,
  { earlier, isWhole, mustFinish }: Request,
): Promise<CopyComparison> {
  const { name, commit } = baseOf(context);
  const items = openDifferences(context);
  const includes = ({ subject }: Job): boolean => isWhole || items.some(({ routes }) => routes.includes(subject.name));
  const sightings = earlier ? items.flatMap(({ id }) => sightingsIn(earlier, id)) : [];
  const repeated = [...new Map(sightings.map(({ on }) => [`${on.probe.job.id} ${on.steps}`, on.probe])).values()];
  const base = commit ?? { url: name };
  const compared = await compareInCopy(context, { base, head, includes, repeated, mustFinish });
  if (compared.failure === undefined || compared.side === 'head') return compared;
  const what = compared.side ? `cannot be ${commit ? 'started' : 'reached'}` : 'could not be compared with the copy';
  throw new Halt(`The base, ${describeBase(baseOf(context))}, ${what}. ${compared.failure}`);
}

/** Compares the fix branch's latest commit with the base. Throws a `Halt` if either is down. */
export async function compareWithoutPatch(context: FixContext, request: Request): Promise<Compared> {
  const compared = await compareWithBase(context, context.record.fix.head, request);
  if (compared.failure === undefined) return compared;
  throw new Halt(`The copy of the app is down, even without a patch. ${compared.failure}`);
}
