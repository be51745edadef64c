// The part of claude's task that is about a finding of `compare`.
import { block, type Paragraph } from '../../agent/prompt.ts';
import { isError } from '../../results/failure.ts';
import type { FixItem } from '../../results/fix.ts';
import { cut } from '../../system/text.ts';
import { type Compared, type Sighting, sightingsIn } from '../comparison/compared.ts';
import type { FixContext } from '../context.ts';
import { maskedDiff } from '../patches.ts';

const LIMITS = { sightings: 3, others: 15, value: 300, evidence: 1200, diff: 40_000 };

/** What differs and how to see it, what else differs, and the code that has changed since the base. */
export async function aboutDifference(context: FixContext, item: FixItem, compared: Compared): Promise<Paragraph[]> {
  const { head, comparedWith } = context.record.fix;
  const own = [...new Map(sightingsIn(compared, item.id).map((one) => [one.on.steps, one])).values()];
  const others = sightingsIn(compared).filter((one) => isError(one) && one.id !== item.id);
  const messages = [...new Map(others.map(({ id, message }) => [id, message])).values()].slice(0, LIMITS.others);
  const diff = comparedWith?.commit && (await maskedDiff(context, head, comparedWith.commit));
  return [
    'The finding is a difference from the base, which is the app before a recent change. The base is right: make your copy behave as it does here. Keep the rest of the change, and compute each value as the base does. The runner compares your patch with the base, and flags a patch that reverts the whole change.',
    ...own.slice(0, LIMITS.sightings).map((one) => block('evidence', evidenceOf(one))),
    messages.length > 0 &&
      `These differ too. They may have the same cause, or be intended.\n${block('other-differences', messages.join('\n'))}`,
    diff
      ? `This is the change since the base:\n${block('change', cut(diff, LIMITS.diff))}`
      : 'The base runs elsewhere, so its code is not available.',
  ];
}

function evidenceOf({ message, changes, evidence, on }: Sighting): string {
  const quoted = (value?: string): string =>
    value === undefined ? 'nothing' : JSON.stringify(cut(value, LIMITS.value));
  const values = changes.map(
    ({ label, before, after }) =>
      `- ${label ? `${quoted(label)}: ` : ''}the base has ${quoted(before)}, your copy has ${quoted(after)}`,
  );
  const parts = [message, `Steps:\n${on.steps}`, values.join('\n'), evidence && cut(evidence, LIMITS.evidence)];
  return parts.filter(Boolean).join('\n\n');
}
