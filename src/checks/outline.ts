import { readPage } from '../browser/view/dom.ts';
import { readParts } from '../browser/view/parts.ts';
import type { Part } from '../results/outline.ts';
import { describeLoss, goneParts, idOf, keyOfLoss, losses, steadyName } from '../results/outline.ts';
import { sleep } from '../system/waiting.ts';
import type { CheckContext, PageCheck } from './page-check.ts';

export type OpenPage = Pick<CheckContext, 'tab' | 'config' | 'redact' | 'signal'>;

/** `own` can be learnt. `all` also has what stands in rows, since a known part may have come to stand in one. */
export interface Outline {
  own: Part[];
  all: Part[];
}

const POLL_MS = 200;
/** A part may be drawn late. */
const MAX_POLLS = 10;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { snapshots, settings, extras, log } = context;
    const known = snapshots.knownParts;
    const current = await readOutline(context, known, (part) => log.isIgnored(describeLoss(part)));
    extras.onPass.push(() => snapshots.teach(current.own));
    if (known.length === 0) return undefined;

    const gone = goneParts(known, current.all);
    if (gone.length > 0) snapshots.goneParts = gone;
    const severity = settings.outline === 'warn' ? 'warning' : undefined;
    const retryable = log.requestErrors.length > 0 || undefined;
    return [...losses(gone)].map(([part, all]) => ({
      kind: 'element',
      severity,
      retryable,
      key: keyOfLoss(part),
      message: describeLoss(part),
      evidence: all.length > 1 ? all.map(idOf).join('\n') : undefined,
    }));
  },
};

/** Waits for the known parts, apart from those that `isIgnored`. */
export async function readOutline(
  page: OpenPage,
  known: Part[],
  isIgnored: (part: Part) => boolean = () => false,
): Promise<Outline> {
  let current = await partsOf(page, known);
  for (let poll = 0; poll < MAX_POLLS && ![...losses(goneParts(known, current.all)).keys()].every(isIgnored); poll++) {
    await sleep(POLL_MS, page.signal);
    await page.tab.drain(page.signal);
    current = await partsOf(page, known);
  }
  return current;
}

async function partsOf({ tab, redact }: OpenPage, known: Part[]): Promise<Outline> {
  const knownRows = known.flatMap(({ rows }) => rows ?? []);
  const { read } = await readPage(tab, { read: readParts }, knownRows);
  const nameOf = (name: string): string => steadyName(redact(name));
  const containerId = (container: string): string => {
    const [kind = '', ...name] = container.split('\n');
    return idOf({ kind, name: nameOf(name.join(' ')) });
  };
  const named = ({ kind, name, within, ...rest }: Part): Part => ({
    kind,
    name: nameOf(name),
    ...rest,
    ...(within?.length ? { within: within.map(containerId) } : {}),
  });
  const shortLists = known.filter(({ rows }) => rows && read.filledRows.includes(rows));
  const own = distinct([...read.parts.map(named), ...shortLists]);
  return { own, all: distinct([...own, ...read.unsteady.map(named)]) };
}

function distinct(parts: Part[]): Part[] {
  return [...Map.groupBy(parts, idOf).values()].flatMap(([first]) => first ?? []);
}
