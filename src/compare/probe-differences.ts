import { missingPage } from '../checks/looks-broken/missing-page.ts';
import { parametersOf } from '../config/address-parts.ts';
import { isError } from '../results/failure.ts';
import { actionDifferences } from './action-differences.ts';
import type { Capture } from './capture.ts';
import type { Difference } from './difference.ts';
import { stepFailureOf } from './flows/step-failure.ts';
import type { BaseContent } from './judge/base-content.ts';
import { differencesOf } from './judge/differences.ts';
import { type Probe, quoted, screenOf } from './probe.ts';

/** The differences that a probe shows. Those of a changed link are about the link, and not about the page behind it. */
export function probeDifferences(
  probe: Probe,
  base: Capture,
  head: Capture,
  known: BaseContent,
  noise?: Set<string>,
): Difference[] {
  const { path, changedLink } = probe;
  if (!changedLink) {
    const differences =
      stepFailureOf(probe, base, head) ??
      actionDifferences(probe, [base, head], () => differencesOf(base, head, known, noise));
    return differences.map((one) => ({ ...one, key: keyOn(probe, one) }));
  }
  const link = `link ${quoted(changedLink.text)}`;
  const common = {
    severity: 'error',
    topic: 'link',
    spot: 'link',
    marks: { base: [], head: [] },
  } satisfies Partial<Difference>;
  const end = deadEndOf(head);
  if (end && (changedLink.isNew || !deadEndOf(base))) {
    const message = `the ${changedLink.isNew ? 'new ' : ''}${link} leads to ${path.head}, which ${end}`;
    const changes = [{ label: changedLink.text, before: changedLink.isNew ? undefined : path.base, after: path.head }];
    return [{ ...common, message, changes, key: `A link to ${screenOf(path.head)} is dead` }];
  }
  // The links and hidden fields of the page behind it may carry the changed address on.
  const [onBase, onHead] = [path.base, path.head].map((one) => new Map(parametersOf(one)));
  const isCarriedOn = ({ before, after }: Difference['changes'][number]): boolean =>
    [...(onBase ?? [])].some(([name, value]) => value === before && onHead?.get(name) === after);
  const isOfContent = (one: Difference): boolean =>
    isError(one) && one.topic !== 'link' && !(one.changes.length > 0 && one.changes.every(isCarriedOn));
  const [first] = changedLink.isNew ? [] : differencesOf(base, head, known, noise).filter(isOfContent);
  if (!first) return [];
  return [
    {
      ...common,
      spot: first.spot,
      marks: first.marks,
      message: `the ${link} leads to ${path.head} in place of ${path.base}, and there ${first.message}`,
      key: `A link to ${screenOf(path.base)} leads elsewhere`,
      changes: [{ label: changedLink.text, before: path.base, after: path.head }, ...first.changes],
      otherChanges: first.otherChanges,
    },
  ];
}

/** The difference's key, with as much of the probe as it takes to keep two causes apart. */
function keyOn({ path, action, hasOwnRows }: Probe, { key, isGeneric, topic }: Difference): string {
  if (action?.kind === 'sign-out' && isGeneric) return `${key} after signing out`;
  if (isGeneric) return `${key} on ${screenOf(path.head)}`;
  if (topic !== 'rows' || !hasOwnRows) return key;
  const typed = action && 'input' in action && (action.input.parameter ?? action.input.handle);
  const names = typed ? [typed] : parametersOf(path.head).map(([name]) => name);
  return names.length > 0 ? `${key} with ${[...new Set(names)].sort().join(' ')}` : key;
}

function deadEndOf({ status, page }: Capture): string | undefined {
  if (status === 404 || status === 410 || status >= 500) return `answers ${status}`;
  return page && missingPage(page) ? 'says that there is no such page' : undefined;
}
