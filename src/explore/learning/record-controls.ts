// Finds the controls in a record's row and on its own pages.
import type { Step } from '../../flows/files/steps.ts';
import { mayPress } from '../forms/safety.ts';
import { MARKS } from '../forms/values.ts';
import type { Pressable, Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';

/** The steps that go to a control and press it, and the page that it is on. */
interface Reached {
  way: Step[];
  screen: Screen;
}

type Pages = Partial<Record<'list' | 'own' | 'edit', Reached>>;
type IsWanted = (pressable: Pressable) => boolean;

const MAX_MENUS = 3;

/** If no such control shows, it looks in the record's menus. */
export async function findControls(tryOut: TryOut, pages: Pages, isWanted: IsWanted): Promise<Reached[]> {
  const shown = controlsOn(pages, isWanted);
  const menus = shown.length > 0 ? [] : controlsOn(pages, ({ opensMenu }) => opensMenu);
  for (const { way, screen: closed } of menus.slice(0, MAX_MENUS)) {
    const screen = await tryOut.screenAfter(way);
    const isNew = ({ target }: Pressable): boolean =>
      !closed.pressables.some((old) => Bun.deepEquals(old.target, target));
    const found = screen?.pressables.find((one) => isNew(one) && mayPress(one) && isWanted(one));
    if (screen && found) return [{ way: [...way, { click: found.target }], screen }];
  }
  return shown;
}

export function controlsOn({ list, own, edit }: Pages, isWanted: IsWanted): Reached[] {
  return [list, own, edit?.screen === own?.screen ? undefined : edit].flatMap((page) => {
    if (!page) return [];
    // An editor's button may say "Remove" too.
    const isOfRecord = ({ row, isInLayout, isAmongFields, name }: Pressable): boolean =>
      page === list
        ? Boolean(row?.text.toLowerCase().includes(MARKS.own))
        : !isInLayout && !(isAmongFields && /^remove ./i.test(name));
    const pressables = page.screen.pressables.filter((one) => isOfRecord(one) && mayPress(one) && isWanted(one));
    // On the record's own page, a control in a row is more likely that of a part, such as a comment.
    pressables.sort((one, other) => Number(one.row !== undefined) - Number(other.row !== undefined));
    return pressables.map(({ target }) => ({ way: [...page.way, { click: target }], screen: page.screen }));
  });
}
