// Waits for the flow's own data to appear, since a list may be drawn long after its page has loaded.
import { filledIn, usesUnique } from '../files/placeholders.ts';
import type { ElementQuery, Step } from '../files/steps.ts';
import { targetOf } from '../files/steps.ts';
import { locate } from '../replay/locate.ts';
import type { Player } from '../replay/player.ts';
import { searchLists } from '../widgets/virtual-lists.ts';

/** How long to wait, in milliseconds: `atLeast` once the list shows other rows, and `atMost` until then. */
export interface WaitLimits {
  atLeast: number;
  atMost: number;
}

/** False if the row or element that the step identifies by `{unique}` does not appear in time. */
export async function waitForOwnData(step: Step, player: Player, waitLimits: WaitLimits): Promise<boolean> {
  const target = targetOf(step);
  const own = ownPartOf(target);
  if (!target || !own) return true;
  const isThere = async (written: ElementQuery, timeout: number): Promise<boolean> => {
    const wanted = filledIn(written, { unique: player.unique });
    const isDrawn = async (): Promise<boolean> => (await locate(player.tab.page, wanted).count()) > 0;
    const search = async (): Promise<boolean> => (await searchLists(wanted, player, isDrawn)) === 'found';
    const look = async (): Promise<string | undefined> => ((await isDrawn()) ? undefined : 'missing');
    return !(await player.waits.until(timeout, look, timeout > 0 ? search : undefined));
  };
  if (step.timeout !== undefined) return isThere(own, step.timeout);
  if (await isThere(own, waitLimits.atLeast)) return true;
  const inAnyRow = own !== target && own.has ? { ...target, in: { ...own, has: undefined } } : undefined;
  if (waitLimits.atMost <= waitLimits.atLeast || (inAnyRow && (await isThere(inAnyRow, 0)))) return isThere(own, 0);
  return isThere(own, waitLimits.atMost - waitLimits.atLeast);
}

/** The part of a locator that has `{unique}`: for "Delete in the row with {unique}", the row, which may be absent. */
function ownPartOf(target: ElementQuery | undefined): ElementQuery | undefined {
  if (!target || !usesUnique(target)) return undefined;
  return usesUnique(target.in) ? ownPartOf({ frame: target.frame, ...target.in }) : target;
}
