// Finds content that a page has lost, since a patch can get rid of an error by deleting the feature that caused it.
import { SAYS_ERROR } from '../../checks/looks-broken/phrases.ts';
import { describeLoss, goneParts, idOf, keyOfLoss, losses, type Part, steadyName } from '../../results/outline.ts';
import { cut, shortList } from '../../system/text.ts';
import { type CopyObservation, findJob, type Goal, type ObservedContent } from './observation.ts';
import type { Problem } from './problem.ts';

/** Matches the label of a button such as "Try again", which rightly disappears with its error message. */
const RETRY_BUTTON = /^(retry|try again|reload|refresh)( (the |this )?page)?\W*$/i;
/** Matches empty-state text such as "No transactions", which a fix may remove. Other wordings get a warning. */
const SAYS_EMPTY = /\b(?:no \p{L}+|nothing|empty|not found)\b|\b(?:not|\w+n['’]t) (?:have )?any\b/iu;

/** Looks up the page parts (headings, buttons…) that a patch must keep: the baseline's, minus error messages. */
export function expectedParts(baseline: CopyObservation[]): (jobId: string) => Part[] {
  const healthy = baseline.filter((job) => !isErrorPage(job));
  const partsOfHealthy = new Set(healthy.flatMap(({ page }) => page?.parts.map(idOf) ?? []));
  return (jobId) => {
    const job = findJob(baseline, jobId);
    if (!job?.page) return [];
    // On an error page, keep only the parts that working pages have too, such as the navigation.
    if (isErrorPage(job)) return job.page.parts.filter((part) => partsOfHealthy.has(idOf(part)) && !part.rows);
    return job.page.parts.filter(({ name }) => !(job.status === 'failed' && isErrorText(name, job)));
  };
}

/** The content that a page has lost through a patch. */
export function lostContent(before: CopyObservation, after: CopyObservation, expected: Part[], goal: Goal): Problem[] {
  const isOwn = goal.routes.includes(after.name);
  // If the page has become an error page, that is reported already, so its missing parts are not listed as well.
  const isReplaced = isErrorPage(after) && after.status === 'failed';
  const lost = isReplaced ? [] : [...losses(goneParts(expected, after.page?.allParts ?? [])).keys()];
  const isFilled = isOwn && (before.status === 'failed' || goal.isDifference) && hasGainedRows(before, after);

  const lostParts = lost.flatMap((part): Problem[] => {
    // The outline check has reported this loss already.
    if (after.faults.some(({ key }) => key === keyOfLoss(part) && !before.faults.some((old) => old.key === key)))
      return [];
    const mayBeEmptyState = isFilled && isOfEmptyState(part, before, after);
    if (mayBeEmptyState && saysEmpty(part)) return [];
    const text = `has lost a part. ${describeLoss(part)}.`;
    return [{ key: idOf(part), text, isLoss: true, effect: mayBeEmptyState ? 'flag' : 'confirm' }];
  });
  // The base may rightly have less text, or fewer rows. The comparisons tell, so no guess is needed for a difference.
  if (!isOwn || goal.isDifference || !before.page || isErrorPage(before)) return lostParts;

  const oldLines = before.page.lines.filter(
    (line) => !isErrorText(line, before) && !(isFilled && SAYS_EMPTY.test(line)),
  );
  const flags = [
    after.page && before.isComplete && describeLostLines(oldLines, after.page),
    after.page && describeLostRows(before.page, after.page),
    describeLostRequests(before.page.requests, after.page?.requests ?? []),
  ];
  return [...lostParts, ...flags.flatMap((text): Problem[] => (text ? [{ key: text, text, effect: 'flag' }] : []))];
}

/** Whether the part is a heading such as "No transactions". */
export function saysEmpty({ kind, name }: Part): boolean {
  return kind === 'heading' && SAYS_EMPTY.test(name);
}

function isErrorPage({ page, result }: CopyObservation): boolean {
  return page?.isError === true || (result.status === 'failed' && (result.httpStatus ?? 0) >= 400);
}

/** Whether a text looks like an error message or a retry button, or is quoted by one of the page's faults. */
function isErrorText(text: string, { faults }: CopyObservation): boolean {
  const isQuoted = faults.some(({ quote }) => quote !== undefined && steadyName(quote) === steadyName(text));
  return isQuoted || SAYS_ERROR.test(text) || RETRY_BUTTON.test(text);
}

/** Whether the page shows more data than before. Text is compared too, as one or two rows do not count as a list. */
function hasGainedRows({ page: before }: CopyObservation, { page: after }: CopyObservation): boolean {
  if (!before || !after) return false;
  return after.rowCount > before.rowCount || after.data.length > before.data.length;
}

/** Whether a lost part may belong to an empty state: any heading, or a button beside text such as "No orders yet". */
function isOfEmptyState({ kind }: Part, before: CopyObservation, after: CopyObservation): boolean {
  if (kind === 'heading') return true;
  const goneLines = before.page?.lines.filter((line) => !after.page?.lines.includes(line)) ?? [];
  return kind === 'button' && goneLines.some((line) => SAYS_EMPTY.test(line));
}

/** Describes the text that a page has lost. A fix often rewords a line, so this counts only if it has fewer lines. */
function describeLostLines(oldLines: string[], { lines }: ObservedContent): string | false {
  const gone = oldLines.filter((old) => !lines.some((line) => steadyName(line) === steadyName(old)));
  const quoted = gone.map((line) => `"${cut(line, 70)}"`);
  return gone.length > 0 && lines.length < oldLines.length && `no longer says ${shortList(quoted)}.`;
}

function describeLostRows(before: ObservedContent, after: ObservedContent): string | false {
  return after.rowCount < before.rowCount && `has fewer rows: ${after.rowCount} instead of ${before.rowCount}.`;
}

/** Describes the requests that a page no longer sends. A fix often corrects a URL, so there must also be fewer. */
function describeLostRequests(oldPaths: string[], paths: string[]): string | false {
  const gone = oldPaths.filter((path) => !paths.includes(path));
  return paths.length < oldPaths.length && `no longer requests ${shortList(gone)}.`;
}
