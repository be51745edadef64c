// Fills in a form and sends it, with other values each time, until the app accepts it.
import { wordsOf } from '../../config/action-words.ts';
import type { ElementQuery, Step } from '../../flows/files/steps.ts';
import type { Field, Form, Pressable, Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { Choices, type Wants } from './choices.ts';
import { type Filled, fillIn } from './fill-in.ts';
import { deletes, mayPress } from './safety.ts';
import { type Change, type Entry, entered, inTabs, stepsToEnter, stepsToEnterAll, type Variant } from './values.ts';

/** A form that has been sent: the way to it, and what was entered. */
export interface Passage {
  way: Step[];
  /** A form in several steps has a page for each. */
  pages: { entries: Entry[]; send: Step; button?: ElementQuery }[];
}

export type Sent =
  /** `form` is its last page. The try-out is still on the `screen` that followed. */
  | { kind: 'accepted'; passage: Passage; form: Form; screen: Screen; keepsForm: boolean }
  | { kind: 'broken'; passage: Passage; fault: string }
  /** `lacking` is a field that has nothing to choose from. */
  | { kind: 'stuck'; reason: string; lacking?: Field }
  /** It sends no write and complains of nothing, as a filter does. */
  | { kind: 'only-shows' };

export type Accepted = Extract<Sent, { kind: 'accepted' }>;

interface Filling {
  way: Step[];
  form: Form;
  variant: Variant;
  wants: Wants;
  /** Only such a form gets a password, and it is not done before a text has been typed. */
  makesRecord?: boolean;
  /** The button for the form's last page, in place of its default one. */
  button?: ElementQuery;
}

type Refused = { kind: 'refused'; blamed: Field[]; message: string };

/** With no field to blame, each try is only a guess. */
const MAX = { tries: 10, guesses: 4, pages: 4 };
const LEAVES = /^(cancel|back|close|reset|clear|preview|discard|undo|search|filter|find)\b/;

export async function getThrough(tryOut: TryOut, task: Filling): Promise<Sent> {
  const choices = new Choices(task.wants, task.makesRecord);
  for (let [tries, guesses] = [1, 0]; ; tries++) {
    const result = await send(task, choices, tryOut);
    if (result.kind === 'broken') {
      // The error may have been a passing one. A refusal is no sign of that, since the record may have been stored.
      const again = await send(task, choices, tryOut);
      return again.kind === 'accepted' ? again : result;
    }
    if (result.kind !== 'refused') return result;
    const lacking = result.blamed.find(({ type, options }) => /^(select|multiple)$/.test(type) && options.length === 0);
    if (result.blamed.length === 0) guesses++;
    if (!lacking && tries < MAX.tries && guesses <= MAX.guesses && choices.moveOn(result.blamed)) continue;
    const field = lacking ?? result.blamed[0];
    const complaint = lacking
      ? 'It has nothing to choose from.'
      : (field?.error ?? 'It takes none of the values tried.');
    return {
      kind: 'stuck',
      reason: field ? `the field "${field.label || field.key}": ${complaint}` : result.message,
      lacking,
    };
  }
}

/** The steps that go to the form, fill it in and send it. `change` may replace a value. */
export function stepsOf({ way, pages }: Passage, variant: Variant, change?: Change): Step[] {
  return [...way, ...pages.flatMap(({ entries, send }) => [...stepsToEnterAll(entries, variant, change), send])];
}

/** The steps that send the form with the values that it had before. */
export function stepsToUndo({ way, pages }: Passage): Step[] {
  const enter = ({ field }: Entry): Step[] =>
    /^(password|dropdown)$/.test(field.type) || (!field.value && field.options.length > 0)
      ? []
      : stepsToEnter(field, field.value);
  return [...way, ...pages.flatMap(({ entries, send }) => [...inTabs(entries, enter), send])];
}

export function entriesOf({ pages }: Passage): Entry[] {
  return pages.flatMap(({ entries }) => entries);
}

/** The page's form that has most of the fields of `form`. */
export function sameForm(screen: Screen | undefined, { fields }: Pick<Form, 'fields'>): Form | undefined {
  const shared = (form: Form): number => form.fields.filter(({ key }) => fields.some((one) => one.key === key)).length;
  // A page may have a form to add and one to edit, with the same fields.
  const hasSameTarget = (form: Form): number => Number(Bun.deepEquals(form.fields[0]?.target, fields[0]?.target));
  const [best] = (screen?.forms ?? []).toSorted(
    (one, other) => shared(other) - shared(one) || hasSameTarget(other) - hasSameTarget(one),
  );
  return best && shared(best) > fields.length / 2 ? best : undefined;
}

/** The buttons that save the form, the likeliest first. */
export function sendButtonsOf({ buttons }: Form): Form['buttons'] {
  return buttons.filter((button) => !leaves(button) && !deletes(button) && mayPress(button));
}

/** False for a select that applies itself, as a filter does. */
export function canBeSent(form: Form): boolean {
  return stepToSend(form, [], sendButtonsOf(form)[0]) !== undefined;
}

export function leaves({ name }: Pressable): boolean {
  return LEAVES.test(wordsOf(name));
}

async function send(task: Filling, choices: Choices, tryOut: TryOut): Promise<Sent | Refused> {
  const { variant } = task;
  const passage: Passage = { way: task.way, pages: [] };
  const refused = (blamed: Field[], message: string): Refused => ({ kind: 'refused', blamed, message });
  const complaintsIn = (form?: Form): Field[] => form?.fields.filter(({ error }) => error) ?? [];
  let before = await tryOut.screenAfter(task.way);
  let form = sameForm(before, task.form);

  while (before && form && passage.pages.length < MAX.pages) {
    if (!canBeSent(form)) return { kind: 'only-shows' };
    const { entries, failed, form: complete }: Filled = await fillIn(tryOut, form, choices, variant);
    form = complete;
    const button =
      sendButtonsOf(form).find(({ target }) => Bun.deepEquals(target, task.button)) ?? sendButtonsOf(form)[0];
    const send = stepToSend(form, entries, button);
    if (!send) return { kind: 'only-shows' };
    passage.pages.push({ entries, send, button: button?.target });
    if (failed) {
      const isOf = ({ target, opener }: Field): boolean =>
        Object.values(failed).some((one) => one === target || one === opener);
      const blamed = entries.map(({ field }) => field).filter(isOf);
      return refused(
        blamed.length > 0 ? blamed : form.fields.filter(({ type }) => /^(radio|dropdown)$/.test(type)),
        '',
      );
    }
    const filled = button?.isDisabled ? sameForm(await tryOut.read(), form) : undefined;
    if (filled?.buttons.some(({ target, isDisabled }) => isDisabled && Bun.deepEquals(target, button?.target)))
      return refused(complaintsIn(filled), 'a button that stays disabled');

    const { writes, serverErrors, exceptions } = tryOut;
    const after = await tryOut.screenAfter([send]);
    const hasWritten = tryOut.writes > writes;
    // An exception after the write does not keep the form from being learned. Its flows then show that exception.
    const fault =
      tryOut.serverErrors[serverErrors.length] ?? (hasWritten ? undefined : tryOut.exceptions[exceptions.length]);
    if (fault) return { kind: 'broken', passage, fault };
    if (!after) return refused(complaintsIn(sameForm(await tryOut.read(), form)), 'a button that cannot be pressed');

    const again = sameForm(after, form);
    const old = before;
    const errors = after.errors.filter((text) => !old.errors.includes(text));
    const keepsForm = again?.fields.some(({ value }) => value.includes(variant.mark)) ?? false;
    // A form that has been sent and emptied has empty required fields again, which is no complaint.
    if (errors.length > 0 || tryOut.isRefused || ((keepsForm || !hasWritten) && complaintsIn(again).length > 0))
      return refused(
        blamedAmong(again ?? form, errors),
        errors[0] ? `the message "${errors[0]}"` : 'a refusal with no message',
      );
    const next: Form | undefined = after.forms.find((one) => canBeSent(one) && !sameForm(old, one));
    // A server may draw the next step, so a write alone does not end the form.
    const hasTyped = entries.some((entry) => entered(entry, variant)?.includes(variant.mark));
    const leadsOn =
      next && (/^(next|continue|proceed)\b/.test(wordsOf(button?.name ?? '')) || (!hasTyped && task.makesRecord));
    if (hasWritten && !leadsOn) return { kind: 'accepted', passage, form, screen: after, keepsForm };
    [before, form] = [after, next];
  }
  return passage.pages.length > 0 ? { kind: 'only-shows' } : { kind: 'stuck', reason: 'the way to the form' };
}

/** `submit` finds the default button whatever it is called, but needs a field that still shows. */
function stepToSend(form: Form, entries: Entry[], button?: Form['buttons'][number]): Step | undefined {
  const lastTab = entries.findLast(({ field }) => field.opener)?.field.opener;
  const shown = form.fields.filter(({ opener }) => Bun.deepEquals(opener, lastTab));
  const anchor = shown.find(({ target, type }) => target.field && type !== 'long') ?? shown[0];
  if (button) return anchor && button.isDefault ? { submit: anchor.target } : { click: button.target };
  // A form with one field and no button, as for a comment, is sent by Enter.
  const takesEnter = form.buttons.length === 0 && form.fields.length === 1 && anchor?.type === 'text';
  return takesEnter ? { press: anchor.target, value: 'Enter' } : undefined;
}

/** The fields that have a complaint beside them, or else those that the page's messages name. */
function blamedAmong({ fields }: Form, errors: string[]): Field[] {
  const named = fields.flatMap((field) => {
    const names = [field.label, field.value].filter(({ length }) => length > 2).map((name) => name.toLowerCase());
    const error = errors.findLast((text) => names.some((name) => text.toLowerCase().includes(name)));
    return error ? { ...field, error } : [];
  });
  const marked = fields
    .filter(({ error }) => error)
    .map((field) => named.find(({ key }) => key === field.key) ?? field);
  return marked.length > 0 ? marked : named;
}
