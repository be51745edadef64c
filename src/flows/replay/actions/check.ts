import type { Action } from './action.ts';
import type { Effect } from './watch.ts';
import { clickControl, Watch } from './watch.ts';

/** Not Playwright's `check`: a styled checkbox is often covered by its label, and an app may tick it only after saving. */
export async function setChecked(action: Action, wanted: boolean): Promise<Effect | undefined> {
  const watch = new Watch(action);
  const { control, before } = await watch.begin();
  if (before.kind !== 'box') throw new Error('it is not a checkbox, a switch or a radio button');
  if (before.isChecked === wanted && !before.isMixed) return undefined;
  await clickControl(control, action.timeout);
  // A box that was partly checked may go either way.
  if (before.isMixed && (await watch.now())?.isChecked === !wanted) await clickControl(control, action.timeout);
  return {
    watch,
    whatIsWrong(now) {
      // A list may give the element of a row that has gone to the next row.
      const isOtherRow = now.row !== before.row && now.row === before.nextRow;
      if (now.isChecked === wanted || isOtherRow || watch.asksFirst(now)) return undefined;
      return `it is still ${wanted ? 'unchecked' : 'checked'}`;
    },
  };
}
