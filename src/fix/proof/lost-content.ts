// A patch can get rid of an error by removing whatever caused it. This finds what a page has lost.
import { SAYS_ERROR } from '../../checks/looks-broken/phrases.ts';
import { describeLoss, goneParts, idOf, keyOfLoss, losses, type Part, steadyName } from '../../results/outline.ts';
import { cut, shortList } from '../../system/text.ts';
import { type CopyObservation, findJob, type ObservedContent } from './observation.ts';
import type { Problem } from './problem.ts';

/** The button beside an error message, which disappears with the message. */
const RETRY_BUTTON = /^(retry|try again|reload|refresh)( (the |this )?page)?\W*$/i;
/** Such as "No transactions". An empty state in other words is flagged instead of ignored. */
const SAYS_EMPTY = /\b(?:no \p{L}+|nothing|empty|not found)\b|\b(?:not|\w+n['’]t) (?:have )?any\b/iu;

/** Gives the parts that a job's page must keep: all that it had in the baseline, except those of the error itself. */
export function expectedParts(baseline: CopyObservation[]): (jobId: string) => Part[] {
  const healthy = baseline.filter((job) => !isErrorPage(job));
  const partsOfHealthy = new Set(healthy.flatMap(({ page }) => page?.parts.map(idOf) ?? []));
  return (jobId) => {
    const job = findJob(baseline, jobId);
    if (!job?.page) return [];
    // On an error page, only the parts that other pages have too belong to the app.
    if (isErrorPage(job)) return job.page.parts.filter((part) => partsOfHealthy.has(idOf(part)) && !part.rows);
    return job.page.parts.filter(({ name }) => !(job.status === 'failed' && isErrorText(name, job)));
  };
}

/** `isOwn` says that the patch is meant to fix this page. Each problem's text follows the page's name, as in "has lost…". */
export function lostContent(
  before: CopyObservation,
  after: CopyObservation,
  expected: Part[],
  isOwn: boolean,
): Problem[] {
  // A new error page is a fault already, and says nothing about the parts that it replaces.
  const isReplaced = isErrorPage(after) && after.status === 'failed';
  const lost = isReplaced ? [] : [...losses(goneParts(expected, after.page?.allParts ?? [])).keys()];
  const isFilled = isOwn && before.status === 'failed' && hasGainedRows(before, after);

  const lostParts = lost.flatMap((part): Problem[] => {
    // The outline check has reported this loss already.
    if (after.faults.some(({ key }) => key === keyOfLoss(part) && !before.faults.some((old) => old.key === key)))
      return [];
    const mayBeEmptyState = isFilled && isOfEmptyState(part, before, after);
    if (mayBeEmptyState && saysEmpty(part)) return [];
    const text = `has lost a part. ${describeLoss(part)}.`;
    return [{ key: idOf(part), text, isLoss: true, effect: mayBeEmptyState ? 'flag' : 'confirm' }];
  });
  if (!isOwn || !before.page || isErrorPage(before)) return lostParts;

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

/** Whether a text reads like an error message, or is one that a page check has quoted. */
function isErrorText(text: string, { faults }: CopyObservation): boolean {
  const isQuoted = faults.some(({ quote }) => quote !== undefined && steadyName(quote) === steadyName(text));
  return isQuoted || SAYS_ERROR.test(text) || RETRY_BUTTON.test(text);
}

/** One or two rows are too few to be recognised as a list, but their text still counts as data. */
function hasGainedRows({ page: before }: CopyObservation, { page: after }: CopyObservation): boolean {
  if (!before || !after) return false;
  return after.rowCount > before.rowCount || after.data.length > before.data.length;
}

/** An empty state is a heading or a text, sometimes with a button such as "Add your first order". */
function isOfEmptyState({ kind }: Part, before: CopyObservation, after: CopyObservation): boolean {
  if (kind === 'heading') return true;
  const goneLines = before.page?.lines.filter((line) => !after.page?.lines.includes(line)) ?? [];
  return kind === 'button' && goneLines.some((line) => SAYS_EMPTY.test(line));
}

/** A fix often rewords a line, so text counts as lost only if the page has fewer lines than before. */
function describeLostLines(oldLines: string[], { lines }: ObservedContent): string | false {
  const gone = oldLines.filter((old) => !lines.some((line) => steadyName(line) === steadyName(old)));
  const quoted = gone.map((line) => `"${cut(line, 70)}"`);
  return gone.length > 0 && lines.length < oldLines.length && `no longer says ${shortList(quoted)}.`;
}

function describeLostRows(before: ObservedContent, after: ObservedContent): string | false {
  return after.rowCount < before.rowCount && `has fewer rows: ${after.rowCount} instead of ${before.rowCount}.`;
}

/** A fix often corrects an address, so a request counts as lost only if the page makes fewer than before. */
function describeLostRequests(oldPaths: string[], paths: string[]): string | false {
  const gone = oldPaths.filter((path) => !paths.includes(path));
  return paths.length < oldPaths.length && `no longer requests ${shortList(gone)}.`;
}
