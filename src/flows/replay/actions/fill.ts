// `fill` first puts the whole text in at once, as a paste does. If the field does not take that, it types key by key.
import { ACTIVITY } from '../../../browser/page/activity.ts';
import { quoted } from '../../files/describe.ts';
import type { Snapshot } from '../../widgets/in-page/snapshot-of.ts';
import { hasValue } from '../../widgets/read-widget.ts';
import { QUIET } from '../waits.ts';
import type { Action } from './action.ts';
import { clear, pressLastKey, replaceInEditor, type } from './keys.ts';
import type { Effect } from './watch.ts';
import { type Handle, Watch } from './watch.ts';

/** The state after the text has been put in at once. */
interface Pasted {
  control: Handle;
  before: Snapshot;
  /** Whether the page handles the keys itself. Such a field may show a pasted text, and still keep its old value. */
  takesKeys: boolean;
}

export async function fill(action: Action, value: string): Promise<Effect | undefined> {
  const watch = new Watch(action);
  const isQuick = action.isPlain && !action.step.fill?.frame;
  const pasted = await (isQuick ? pasteQuickly(action, value, watch) : paste(action, value, watch));
  if (!pasted) return undefined;
  const { control, before, takesKeys } = pasted;
  const isTaken = (now: Snapshot): boolean => hasValue(now, value) || (now.text !== before.text && holds(now, value));
  // A field may clear itself, as when it makes a tag of the text or sends it. Typing again would do that twice.
  const isUsedUp = (now: Snapshot): boolean => now.text === '' && watch.hasAnswered(now);

  let now = await watch.now();
  if (now && !takesKeys && !isTaken(now)) {
    await action.player.waits.forPage(QUIET.afterAction);
    now = await watch.now();
  }
  if (!now || (!takesKeys && (isTaken(now) || isUsedUp(now)))) return undefined;
  // An editor may format the text, or draw only its end. Typing it again would close brackets and indent lines.
  if (now.kind === 'editor' && now.text !== before.text) {
    const keepsOld = ({ text }: Snapshot): boolean =>
      text.length > value.length + before.text.length / 2 && text.includes(before.text) && before.text.trim() !== '';
    return { watch, whatIsWrong: (now) => (keepsOld(now) ? 'the editor has kept its old text' : undefined) };
  }

  action.player.hasTypedSecret ||= action.player.context.redact(value) !== value;
  await clear(control);
  const cleared = (await watch.now())?.text;
  await type(control, value);
  const typed = await watch.now();
  if (!typed || isUsedUp(typed)) return undefined;
  return {
    watch,
    whatIsWrong(now) {
      const isBlank = value === '' && (now.text !== before.text || !/[\p{L}1-9]/u.test(now.text));
      // A mask may change the text in any way, such as by dropping letters or limiting a number.
      const hasChanged = now.text !== cleared && (now.text !== before.text || holds(now, value));
      if (hasValue(now, value) || isBlank || (hasChanged && !lostMinus(now.text, value))) return undefined;
      return `the field did not take the text${now.isPassword ? '' : `, and has ${quoted(now.text)}`}`;
    },
    async isFilter() {
      await type(control, '1a');
      const hasTaken = (await watch.now())?.text !== cleared;
      await clear(control);
      return hasTaken;
    },
  };
}

/** Needs only one call into the page after Playwright's `fill`. Undefined if the field has the text, or has gone. */
async function pasteQuickly(action: Action, value: string, watch: Watch): Promise<Pasted | undefined> {
  const { element, player, timeout } = action;
  await element.fill(value, { timeout });
  const call = player.tab.evaluate<Awaited<ReturnType<typeof pressLastKey>>>(
    `(${pressLastKey})(${ACTIVITY}?.lastEdit()?.field)`,
  );
  // The call fails if the field has submitted its form.
  const result = await player.waits.answered(call.catch(() => undefined));
  if (!result || (result.value === value && !result.takesKeys)) return undefined;
  const found = await watch.beginAfterEdit();
  return found && { ...found, takesKeys: result.takesKeys };
}

async function paste({ timeout }: Action, value: string, watch: Watch): Promise<Pasted> {
  const { control, before } = await watch.begin();
  if (before.kind === 'editor') {
    await replaceInEditor(control, value);
    return { control, before, takesKeys: false };
  }
  await control.fill(value, { timeout });
  const result = await control.evaluate(pressLastKey).catch(() => undefined);
  return { control, before, takesKeys: result?.takesKeys === true };
}

/** Whether the field shows the text, apart from a mask's punctuation and zeros, or as much of it as fits. */
function holds({ text, boxes, isFull }: Snapshot, value: string): boolean {
  const coreOf = (one: string): string =>
    one
      .toLowerCase()
      .replace(/[.,]0+$|(?<=[.,]\d)0$/, '')
      .replace(/[^\p{L}\p{N}]/gu, '');
  if (coreOf(text) === coreOf(value)) return !lostMinus(text, value);
  return boxes === undefined ? isFull && value.startsWith(text) : coreOf(boxes).endsWith(coreOf(value));
}

/** A mask may format a number, but without its sign it is another number. */
function lostMinus(text: string, value: string): boolean {
  return /^-[\d.,]+$/.test(value) && !/[-−–(]/.test(text);
}
