import { ACTIVITY } from '../../../browser/page/activity.ts';
import { containsText } from '../../../system/contains-text.ts';
import { quoted } from '../../files/describe.ts';
import type { Snapshot } from '../../widgets/in-page/snapshot-of.ts';
import { hasValue } from '../../widgets/read-widget.ts';
import { QUIET } from '../waits.ts';
import type { Action } from './action.ts';
import { chooseOptions } from './choose-options.ts';
import type { Effect } from './watch.ts';
import { type Handle, Watch } from './watch.ts';

export async function select(action: Action, labels: string[]): Promise<Effect | undefined> {
  const { step, element, isPlain, player, timeout } = action;
  const watch = new Watch(action);
  if (isPlain && !step.select?.frame) {
    const values = await element.selectOption(labels, { timeout });
    const call = player.tab.evaluate<boolean>(`(${keeps})(${ACTIVITY}?.lastEdit()?.field, ${JSON.stringify(values)})`);
    // The call fails if the select has submitted its form.
    if (await player.waits.answered(call.catch(() => true))) return undefined;
    const found = await watch.beginAfterEdit();
    return found && effectOnNative(found.control, labels, watch, action);
  }

  const { control, before } = await watch.begin();
  if (await control.evaluate((one) => one.matches('select'))) {
    await control.selectOption(labels, { timeout });
    return effectOnNative(control, labels, watch, action);
  }
  const sentAt = player.writes.lastSentAt;
  const others = await chooseOptions(control, before, labels, action);
  return {
    watch,
    whatIsWrong(now) {
      const listed = now.text.split(', ');
      if (labels.every((label) => hasValue(now, label) || listed.includes(label))) return undefined;
      const isPartial = listed.some((one) => labels.includes(one)) && !/\d/.test(now.text);
      const isOtherOption = now.text !== before.text && others.includes(now.text);
      if (isPartial || isOtherOption) return stillHas(now);
      // The select may show a short form, such as "+49" or "2 selected".
      const isShort = now.text !== '' && labels.some((label) => containsText(label, now.text));
      if (now.text !== '' && (now.text !== before.text || isShort)) return undefined;
      // It may also stay as it was, and add the option to a list beside it.
      const countIn = ({ pageText }: Snapshot, label: string): number => pageText.split(label).length;
      const isListed = labels.every((label) => countIn(now, label) > countIn(before, label));
      const isCommand = now.text === '' && player.writes.lastSentAt !== sentAt;
      return isListed || isCommand || watch.asksFirst(now) ? undefined : stillHas(now);
    },
  };
}

async function effectOnNative(control: Handle, labels: string[], watch: Watch, action: Action): Promise<Effect> {
  await action.player.waits.forPage(QUIET.afterAction);
  // A menu of commands goes back to its first option, such as "Add a member…".
  const isAtHint = (one: Element): boolean => (one as HTMLSelectElement).selectedIndex <= 0;
  const isReset = await control.evaluate(isAtHint).catch(() => true);
  const first = await watch.now();
  const isCommand = isReset && first !== undefined && watch.hasAnswered(first);
  return {
    watch,
    whatIsWrong: (now) =>
      isCommand || watch.asksFirst(now) || labels.every((label) => hasValue(now, label)) ? undefined : stillHas(now),
  };
}

function stillHas({ text }: Snapshot): string {
  return `the option was not chosen, and it ${text ? `shows ${quoted(text)}` : 'is empty'}`;
}

// Runs inside the page. A framework may put the old option back in a later task.
async function keeps(select: HTMLSelectElement | undefined, values: string[]): Promise<boolean> {
  await new Promise((resolve) => setTimeout(resolve));
  return !select || values.every((value) => [...select.selectedOptions].some((option) => option.value === value));
}
