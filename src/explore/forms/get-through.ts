// Fills in a form and sends it, with other values each time, until the app accepts it.
import { wordsOf } from '../../config/action-words.ts';
import type { FlowContext } from '../../flows/context.ts';
import type { Step } from '../../flows/files/steps.ts';
import type { Field, Form, Pressable, Screen } from '../reading/screen.ts';
import { TryOut } from '../try-out.ts';
import { deletes, mayPress } from './safety.ts';
import { type Entry, entered, type Kind, kindsFor, MARKS, stepsToEnter, type Variant } from './values.ts';

/** A form that the app has accepted: the way to it, and what was entered. */
export interface Passage {
  way: Step[];
  /** A form in several steps has a page for each. */
  pages: { entries: Entry[]; send: Step }[];
}

export type Sent =
  /** `tryOut` is still on the page that followed. */
  | { kind: 'accepted'; passage: Passage; tryOut: TryOut; screen: Screen; keepsForm: boolean }
  | { kind: 'broken'; passage: Passage; fault: string }
  | { kind: 'stuck'; passage: Passage; reason: string }
  /** It sends no write and complains of nothing, as a filter does. */
  | { kind: 'only-shows' };

export interface FormTask {
  way: Step[];
  form: Form;
  round: number;
  /** Which fields to enter although the form does not ask for them. */
  wants(field: Field): boolean;
}

const MAX = { tries: 8, pages: 4, fields: 30 };
const LEAVES = /^(cancel|back|close|reset|clear|preview|discard|undo)\b/;

export async function getThrough(context: FlowContext, task: FormTask): Promise<Sent> {
  const choices = new Choices(task);
  for (let tries = 1; ; tries++) {
    await using stack = new AsyncDisposableStack();
    const tryOut = stack.use(await TryOut.open(context, task.way));
    const passage: Passage = { way: task.way, pages: [] };
    const result = await send(task, choices, passage, tryOut);
    if (result.kind === 'accepted') stack.move();
    if (result.kind !== 'refused') return result;
    const [first] = result.blamed;
    const reason = first
      ? `the field "${first.label || first.key}": ${first.error ?? 'It takes none of the values tried.'}`
      : result.message;
    if (tries === MAX.tries || !choices.moveOn(result.blamed)) return { kind: 'stuck', passage, reason };
  }
}

/** The steps that go to the form, fill it in and send it. `change` may replace a value. */
export function stepsOf(
  passage: Passage,
  variant: Variant,
  change = (value: string, _: Entry): string => value,
): Step[] {
  const enter = (entry: Entry): Step[] => {
    const value = entered(entry, variant);
    return value === undefined ? [] : stepsToEnter(entry.field, change(value, entry));
  };
  return [...passage.way, ...passage.pages.flatMap(({ entries, send }) => [...entries.flatMap(enter), send])];
}

/** The page's form that has most of the fields of `form`. */
export function sameForm(screen: Screen | undefined, { fields }: Pick<Form, 'fields'>): Form | undefined {
  const shared = (form: Form): number => form.fields.filter(({ key }) => fields.some((one) => one.key === key)).length;
  const [best] = (screen?.forms ?? []).toSorted((one, other) => shared(other) - shared(one));
  return best && shared(best) > fields.length / 2 ? best : undefined;
}

function sendButtonOf({ buttons }: Form): Form['buttons'][number] | undefined {
  return buttons.find((button) => !leaves(button) && !deletes(button) && mayPress(button));
}

export function leaves({ name }: Pressable): boolean {
  return LEAVES.test(wordsOf(name));
}

type Refused = { kind: 'refused'; blamed: Field[]; message: string };

async function send(task: FormTask, choices: Choices, passage: Passage, tryOut: TryOut): Promise<Sent | Refused> {
  const variant = { mark: MARKS.own, round: task.round };
  const refused = (blamed: Field[], message: string): Refused => ({ kind: 'refused', blamed, message });
  let before = await tryOut.screenAfter(task.way);
  let form = sameForm(before, task.form);
  const known = tryOut.faults.length;

  while (before && form && passage.pages.length < MAX.pages) {
    const button = sendButtonOf(form);
    const entries = choices.entriesOf(form);
    const anchor = form.fields.find(({ target, type }) => target.field && type !== 'long') ?? form.fields[0];
    // A form with one field and no button, as for a comment, is sent by Enter.
    const takesEnter = form.buttons.length === 0 && form.fields.length === 1 && anchor?.type === 'text';
    if (!anchor || !(button || takesEnter)) return { kind: 'only-shows' };
    const isDefault = form.isReal && button === form.buttons[0];
    const send: Step = !button
      ? { press: anchor.target, value: 'Enter' }
      : isDefault
        ? { submit: anchor.target }
        : { click: button.target };
    passage.pages.push({ entries, send });
    for (const entry of entries) {
      const value = entered(entry, variant);
      if (value !== undefined && (await tryOut.firstFailing(stepsToEnter(entry.field, value))))
        return refused([entry.field], '');
    }
    const filled = button?.isDisabled ? sameForm(await tryOut.read(), form) : undefined;
    if (filled && sendButtonOf(filled)?.isDisabled)
      return refused(
        filled.fields.filter(({ error }) => error),
        'a button that stays disabled',
      );

    const { writes } = tryOut;
    const after = await tryOut.screenAfter([send]);
    const fault = tryOut.faults[known];
    if (fault) return { kind: 'broken', passage, fault };
    if (!after)
      return refused(
        sameForm(await tryOut.read(), form)?.fields.filter(({ error }) => error) ?? [],
        'a button that cannot be pressed',
      );

    const again = sameForm(after, form);
    const hasWritten = tryOut.writes > writes;
    const old = before;
    const errors = after.errors.filter((text) => !old.errors.includes(text));
    const keepsForm = again?.fields.some(({ value }) => value.includes(variant.mark)) ?? false;
    // A form that has been sent and emptied has empty required fields again, which is no complaint.
    const isRefused =
      errors.length > 0 || tryOut.isRefused || ((keepsForm || !hasWritten) && again?.fields.some(({ error }) => error));
    if (isRefused)
      return refused(
        blamedAmong(again ?? form, errors),
        errors[0] ? `the message "${errors[0]}"` : 'a refusal with no message',
      );
    const next: Form | undefined = after.forms.find((one) => !sameForm(old, one));
    if (hasWritten) return { kind: 'accepted', passage, tryOut, screen: after, keepsForm };
    [before, form] = [after, next];
  }
  return passage.pages.length > 0 ? { kind: 'only-shows' } : { kind: 'stuck', passage, reason: 'the way to the form' };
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

/** The kind of value for each field, which moves on when the app complains. */
class Choices {
  readonly #tried = new Map<string, Kind[]>();
  #latest: Entry[] = [];
  #onlyRequired = false;

  constructor(private readonly task: FormTask) {}

  entriesOf({ fields }: Form): Entry[] {
    const entries = fields.flatMap((field, position): Entry | [] => {
      const isNeeded = field.isRequired && field.value === '';
      const isWanted = isNeeded || (!this.#onlyRequired && this.task.wants(field));
      const kind = this.#tried.get(field.key)?.at(-1) ?? (isWanted ? kindsFor(field)[0] : undefined);
      return kind && kind !== 'keep' ? { field, kind, position } : [];
    });
    this.#latest = entries.slice(0, MAX.fields);
    return this.#latest;
  }

  /** False if nothing is left to try. */
  moveOn(blamed: Field[]): boolean {
    if (
      blamed.length === 0 &&
      !this.#onlyRequired &&
      this.#latest.some(({ field }) => !field.isRequired && field.type !== 'text')
    ) {
      // With no field to blame, the optional ones are the likeliest cause.
      for (const { field, kind } of this.#latest) if (field.type === 'text') this.#tried.getOrInsert(field.key, [kind]);
      this.#onlyRequired = true;
      return true;
    }
    const fields =
      blamed.length > 0 ? blamed : this.#latest.map(({ field }) => field).filter(({ type }) => type === 'text');
    return fields.map((field) => this.#moveOn(field)).includes(true);
  }

  #moveOn(field: Field): boolean {
    const latest = this.#latest.find((entry) => entry.field.key === field.key);
    const tried = this.#tried.getOrInsert(field.key, latest ? [latest.kind] : []);
    const original = latest?.field ?? field;
    const mayKeep = !tried.includes('keep') && latest && (!original.isRequired || original.value !== '');
    const next = kindsFor(original, field.error).find((kind) => !tried.includes(kind));
    const kind = mayKeep && (tried.length > 1 || !next) ? 'keep' : next;
    if (kind) tried.push(kind);
    return kind !== undefined;
  }
}
