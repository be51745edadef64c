import { isBug } from '../../system/errors.ts';
import { filledIn, usesUnique } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import { targetOf } from '../files/steps.ts';
import { locate } from '../replay/locate.ts';
import type { Player } from '../replay/player.ts';
import { STEP_TIMEOUT } from '../replay/waits.ts';
import { pageParts } from './in-page/page-parts.ts';
import { rowOf } from './in-page/row-of.ts';
import { rowSigns } from './in-page/row-signs.ts';
import { type Inspection, type Surroundings, surroundingsOf } from './in-page/surroundings.ts';

export interface Inspected {
  seen: Surroundings;
  /** The texts of the rows of the element's list. */
  rows: string[];
}

const MAX_ATTEMPTS = 3;

// Playwright sends a function to the page as source text, without its imports. So join the four in-page functions.
const readSurroundings = new Function(
  'element',
  'inspection',
  `const parts = (${pageParts})(inspection.unique, inspection.names);
  const findRow = (one, hints) => (${rowOf})(one, parts, ${rowSigns}, hints);
  return (${surroundingsOf})(element, inspection, parts, findRow);`,
) as (element: Element, inspection: Inspection) => Surroundings;

/** Reads the DOM around the element that a step is about to act on. Undefined if the element keeps disappearing. */
export async function inspect(
  step: Step,
  player: Player,
  { names, hasTypedSearch }: Pick<Inspection, 'names' | 'hasTypedSearch'>,
): Promise<Inspected | undefined> {
  const { tab, unique, waits } = player;
  const target = targetOf(step) ?? {};
  const element = locate(tab.page, filledIn(target, player), { mayBeHidden: Boolean(step.upload) });
  const inspection: Inspection = {
    unique,
    names: names.map((name) => name.replace(/\s+/g, ' ').trim().toLowerCase()),
    hasTypedSearch,
    isFoundByUnique: usesUnique(target),
    aim: step.press || step.submit ? 'focus' : step.click || step.dblclick ? 'pointer' : undefined,
  };
  const look = async (): Promise<Inspected> => {
    // Wait as the real click will, until the list is uncovered and still: by then another row may be in that spot.
    if (inspection.aim === 'pointer') await element.click({ trial: true, timeout: STEP_TIMEOUT }).catch(() => {});
    const seen = await element.evaluate(readSurroundings, inspection, { timeout: STEP_TIMEOUT });
    return { seen, rows: await rowsOf(seen.list, step, player) };
  };
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // Reading the DOM fails if the page navigates at that moment, so try again.
    const found = await waits.answered(
      look().catch((error: unknown) => (isBug(error) ? Promise.reject(error) : undefined)),
    );
    if (found) return found;
  }
  return undefined;
}

/** The texts of the rows of a list, in the frame of the step's element. */
export async function rowsOf(list: string | undefined, step: Step, { tab, unique }: Player): Promise<string[]> {
  if (!list) return [];
  return locate(tab.page, filledIn({ css: list, frame: targetOf(step)?.frame }, { unique })).allInnerTexts();
}
