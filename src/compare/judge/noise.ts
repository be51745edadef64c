// Names the spots at which the base differs from itself, so that a change there is not compared.

import { isIn } from '../../browser/view/page-model.ts';
import { spotOf } from './causes.ts';
import type { Change } from './change.ts';
import { isTelling } from './row-rules.ts';

/** Where this many figures vary, as on a server's status page, those beside them vary too, only more slowly. */
const FIGURES_OF_LIVE_PANEL = 3;
/** Begins the names of the spots that hold for a path with any query, and after any action. */
const OF_PATH = 'path:';
/** A page whose own figures vary may show the server's state, such as its threads. */
const LIVE_PAGE = `${OF_PATH} live`;

/** The spots of the changes between two looks at the base. */
export function noiseIn(changes: Change[]): string[] {
  const panels = [...Map.groupBy(changes, panelOf)].flatMap(([panel, members]) =>
    panel && members.length >= FIGURES_OF_LIVE_PANEL ? panel : [],
  );
  // A count may only follow the rows, which a filter in the session has changed.
  const hasOtherRecords = changes.some((change) => change.kind === 'rows' && !isOfNamelessRows(change));
  const figures = hasOtherRecords ? [] : changes.filter(({ kind }) => kind === 'number');
  const isLive = figures.some(({ before = [] }) => before.some((one) => isIn(one, 'main')));
  const items = changes.filter(({ kind }) => kind !== 'number' && kind !== 'time').flatMap(itemsOf);
  return [
    ...new Set([...changes.map(spotOf), ...panels, ...figures.map(figureOf), ...items, ...(isLive ? [LIVE_PAGE] : [])]),
  ];
}

export function holdsForPath(spot: string): boolean {
  return spot.startsWith(OF_PATH);
}

export function isNoise(change: Change, noise: ReadonlySet<string>): boolean {
  if ([spotOf(change), panelOf(change), figureOf(change)].some((spot) => spot && noise.has(spot))) return true;
  if (!noise.has(LIVE_PAGE)) return false;
  // On a live page, rows that look like others come and go. Items that change or move there have live figures too.
  return isOfNamelessRows(change) || (change.kind === 'number' && itemsOf(change).some((spot) => noise.has(spot)));
}

function figureOf({ kind, place }: Change): string {
  return `${OF_PATH} ${kind} ${place}`;
}

/** Names the items that are drawn like those of the change. */
function itemsOf({ before = [], after = [] }: Change): string[] {
  return [...before, ...after].map(({ slot }) => `${OF_PATH} items ${slot}`);
}

/** Names the figures that are drawn alike, outside any list. */
function panelOf({ list, kind, before: [entry] = [] }: Change): string | undefined {
  return entry?.label && !list && /^(number|time|wording)$/.test(kind) ? `figures ${entry.slot}` : undefined;
}

function isOfNamelessRows({ kind, list, before = [], after = [] }: Change): boolean {
  return kind === 'rows' && !!list && ![...before, ...after].some((entry) => isTelling(entry, list.base));
}
