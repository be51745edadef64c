import { readPage } from '../browser/view/dom.ts';
import { readParts } from '../browser/view/parts.ts';
import type { Part } from '../results/outline.ts';
import { describeLoss, goneParts, idOf, keyOfLoss, losses, steadyName } from '../results/outline.ts';
import { sleep } from '../system/waiting.ts';
import type { CheckContext, PageCheck } from './page-check.ts';

const TURN = 200;
/** A part may be drawn late. */
const TURNS = 10;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { snapshots, settings, extras, log, tab, signal } = context;
    const known = snapshots.knownParts;
    const isIgnored = (part: Part): boolean => log.isIgnored(describeLoss(part));
    let current = await partsOf(context, known);
    for (let turn = 0; turn < TURNS && ![...losses(goneParts(known, current)).keys()].every(isIgnored); turn++) {
      await sleep(TURN, signal);
      await tab.drain(signal);
      current = await partsOf(context, known);
    }
    extras.onPass.push(() => snapshots.teach(current));
    if (known.length === 0) return undefined;

    const gone = goneParts(known, current);
    if (gone.length > 0) snapshots.goneParts = gone;
    const severity = settings.outline === 'warn' ? 'warning' : undefined;
    const retryable = log.requestErrors.length > 0 || undefined;
    return [...losses(gone)].map(([part, all]) => ({
      ...{ kind: 'element', severity, retryable, key: keyOfLoss(part), message: describeLoss(part) },
      evidence: all.length > 1 ? all.map(idOf).join('\n') : undefined,
    }));
  },
};

async function partsOf({ tab, config, redact }: CheckContext, known: Part[]): Promise<Part[]> {
  const knownRows = known.flatMap(({ rows }) => rows ?? []);
  const { read } = await readPage(tab, config.auditPanel.panelId, { read: readParts }, knownRows);
  const nameOf = (name: string): string => steadyName(redact(name));
  const containerId = (container: string): string => {
    const [kind = '', ...name] = container.split('\n');
    return idOf({ kind, name: nameOf(name.join(' ')) });
  };
  const parts = read.parts.map(({ kind, name, within, ...rest }) => ({
    ...{ kind, name: nameOf(name), ...rest },
    ...(within?.length ? { within: within.map(containerId) } : {}),
  }));
  const shortLists = known.filter(({ rows }) => rows && read.filledRows.includes(rows));
  const firstOfEach = new Map<string, Part>();
  for (const part of [...parts, ...shortLists]) firstOfEach.getOrInsert(idOf(part), part);
  return [...firstOfEach.values()];
}
