// The outline check: reports the parts of a page, such as headings and buttons, that are gone since earlier sweeps.

import type { Dom } from '../browser/view/dom.ts';
import { readPage } from '../browser/view/read-page.ts';
import type { Part } from '../results/outline.ts';
import { describeLoss, goneParts, idOf, keyOfLoss, losses, without } from '../results/outline.ts';
import { type Outline, outlineOf } from './outline/outline-of.ts';
import type { CheckContext, PageCheck } from './page-check.ts';
import { readAsNewVisitor } from './read-again.ts';

export type OpenPage = Pick<CheckContext, 'tab' | 'config' | 'redact' | 'signal'>;
type ReadPage = Pick<CheckContext, 'reader' | 'redact'>;

/** Milliseconds to wait for a missing part of the page, which may be rendered late. */
const PATIENCE_MS = 2000;
/** Reloads that confirm a missing part. With a 50/50 A/B test, all seven visits miss it in 1 sweep out of 128. */
const MAX_REVISITS = 6;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { snapshots, settings, extras, log } = context;
    const known = snapshots.knownParts;
    const isIgnored = (part: Part): boolean => log.isIgnored(describeLoss(part));
    const current = await readOutline(context, known, isIgnored);
    extras.onPass.push(() => snapshots.teach(current.own));
    if (known.length === 0) return undefined;

    const missing = [...losses(goneParts(known, current.all))].flatMap(([part, all]) => (isIgnored(part) ? [] : all));
    const gone = await confirmLoss(missing, known, context);
    if (gone.length > 0) snapshots.goneParts = gone;
    return [...losses(gone)].map(([part, all]) => ({
      kind: 'element',
      severity: settings.outline === 'warn' ? 'warning' : undefined,
      retryable: log.requestErrors.length > 0 || undefined,
      key: keyOfLoss(part),
      message: describeLoss(part),
      evidence: all.length > 1 ? all.map(idOf).join('\n') : undefined,
    }));
  },
};

/** Reads the page's outline, waiting briefly for any `known` part that is missing and not ignored. */
export async function readOutline(
  page: ReadPage,
  known: Part[],
  isIgnored: (part: Part) => boolean = () => false,
): Promise<Outline> {
  let outline: Outline = { own: [], all: [] };
  await page.reader.waitForModel(async () => {
    outline = await currentOutline(page, known);
    return [...losses(goneParts(known, outline.all)).keys()].every(isIgnored) ? 0 : PATIENCE_MS;
  });
  return outline;
}

/** Returns the parts that stay missing when the page is reloaded as a new visitor, to rule out A/B test variants. */
async function confirmLoss(missing: Part[], known: Part[], context: CheckContext): Promise<Part[]> {
  const { memory, config, redact, extras } = context;
  // Reload only once if another route confirmed the same losses. A layout change would otherwise slow every route.
  const revisits = missing.every((part) => memory.confirmedLosses.has(idOf(part))) ? 1 : MAX_REVISITS;
  const deadline = Date.now() + config.navigationTimeout;
  const address = context.tab.page.url().split('?')[0];
  let gone = missing;
  for (let count = 0; count < revisits && gone.length > 0 && Date.now() < deadline; count++) {
    const outline = await readAsNewVisitor(context, async (reader, status) => {
      const isSamePage = status === context.httpStatus && reader.tab.page.url().split('?')[0] === address;
      return isSamePage ? currentOutline({ reader, redact }, known) : undefined;
    });
    if (!outline) break;
    const goneAgain = goneParts(known, outline.all);
    gone = gone.filter((part) => goneAgain.includes(part));
  }

  // Outside the shared layout, a part with the same name on another route is a different part.
  for (const part of gone.filter(isInLayout)) memory.confirmedLosses.add(idOf(part));
  const [varying] = losses(without(missing, gone)).keys();
  if (varying) extras.remarks.push(`The page differs between visits: only some of them show the ${idOf(varying)}.`);
  return gone;
}

function isInLayout({ kind, within = [] }: Part): boolean {
  return /^(header|navigation|sidebar|footer)\b/.test(within[0] ?? kind);
}

async function currentOutline({ reader, redact }: ReadPage, known: Part[]): Promise<Outline> {
  const { own, all } = outlineOf(await reader.model(), redact);
  // Lists are detected by repeated rows, so a list with a single row left is looked up by its stored row selector.
  const lists = without(known, all).filter(({ rows }) => rows);
  if (lists.length === 0) return { own, all };
  const { hasRows } = await readPage(
    reader.tab,
    { hasRows: readHasRows },
    lists.map(({ rows }) => rows),
  );
  const shortLists = lists.filter((_, index) => hasRows[index]);
  return { own: [...own, ...shortLists], all: [...all, ...shortLists] };
}

// Runs inside the page.
function readHasRows(dom: Dom, selectors: string[]): boolean[] {
  return selectors.map((selector) => dom.all(selector).some((row) => dom.textOf(row) !== '' || dom.isFolded(row)));
}
