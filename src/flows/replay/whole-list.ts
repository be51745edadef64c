// The expectations that depend on the rows which a virtual list has not drawn.
import { filledIn } from '../files/placeholders.ts';
import type { ElementQuery, Step } from '../files/steps.ts';
import { readWholeList } from '../readings/read-elements.ts';
import { type Difference, differenceInLines, differenceInOrder } from '../readings/reading.ts';
import { readThroughList, searchLists, UNFINISHED } from '../widgets/virtual-lists.ts';
import { locate } from './locate.ts';
import type { Player } from './player.ts';

const UNKNOWN: Difference = { text: UNFINISHED, found: 'long-list' };
export const ONLY_DRAWN: Difference = {
  text: 'it holds a list that draws only some rows. Use the rows as the target',
  found: 'long-list',
};

/** False for `unchanged` on a single element, which only has to be found. */
export function isAboutAllMatches({ expect, of }: Step, { remembered }: Player): boolean {
  return expect === 'count' || expect === 'order' || (expect === 'unchanged' && remembered.get(`${of}`)?.length !== 1);
}

/** For `absent`, once no match is drawn. */
export async function differenceInUndrawnRows(target: ElementQuery, player: Player): Promise<Difference | undefined> {
  const result = await searchLists(target, player, async () => (await locate(player.tab.page, target).count()) > 0);
  if (result === 'not-found') return undefined;
  return result === 'found' ? { text: 'there is one in a scrolled list', found: 'one' } : UNKNOWN;
}

/** Judges `count`, `order` or `unchanged` by all the rows. Undefined if the target is in no virtual list. */
export async function judgeWholeList(written: Step, player: Player): Promise<{ difference?: Difference } | undefined> {
  const { expect, target = {}, value = [], of } = filledIn(written, player);
  if (expect === 'count') {
    const all = await readThroughList(target, player, (drawn) => drawn.all());
    if (all === undefined || all === 'unfinished') return all && { difference: UNKNOWN };
    const difference = { text: `the whole list has ${all.length}`, found: all.length === 1 ? 'one' : 'several' };
    return all.length === Number(value) ? {} : { difference };
  }
  const before = player.remembered.get(`${of}`) ?? [];
  const readings = await readWholeList(written, player);
  if (readings === undefined || readings === 'unfinished') return readings && { difference: UNKNOWN };
  if (expect === 'unchanged') return { difference: differenceInLines(before, readings, player.unique) };
  const texts = readings.map(({ text }) => text);
  return { difference: differenceInOrder(texts, [value].flat()) };
}
