// Enters the values on one page of a form. A choice may change the other fields, so the form is read again after each.
import type { Step } from '../../flows/files/steps.ts';
import type { Field, Form, Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import type { Choices } from './choices.ts';
import { type Entry, isChoice, stepsToEnterAll, type Variant } from './values.ts';

export interface Filled {
  /** The form with the fields that the choices have brought. Each has the value that it had before it was entered. */
  form: Form;
  entries: Entry[];
  failed?: Step;
}

/** A form may add a row for each one that is filled in. */
const MAX_GROWTHS = 3;

export async function fillIn(tryOut: TryOut, given: Form, choices: Choices, variant: Variant): Promise<Filled> {
  let form = given;
  const entries: Entry[] = [];
  const isEntered = (field: Field): boolean => entries.some((entry) => entry.field === field);
  for (let growths = 0; ; ) {
    const open = choices.entriesOf(form).filter(({ field }) => !isEntered(field));
    const next = open.slice(0, open.findIndex(({ field }) => isChoice(field)) + 1 || undefined);
    const played = stepsToEnterAll(entries, variant).length;
    entries.push(...next);
    const failed = await tryOut.firstFailing(stepsToEnterAll(entries, variant).slice(played));
    if (failed || !next.some(({ field }) => isChoice(field))) return { form, entries, failed };
    const now = updated(form, await tryOut.read(), isEntered, growths < MAX_GROWTHS);
    if (
      now.fields.some(({ key }) => !form.fields.some((old) => old.key === key)) ||
      now.fields.length > form.fields.length
    )
      growths++;
    form = now;
  }
}

function updated(form: Form, screen: Screen | undefined, isEntered: (field: Field) => boolean, mayGrow: boolean): Form {
  const sameIn = ({ fields }: Form, { key, target }: Field): Field | undefined =>
    fields.find((one) => Bun.deepEquals(one.target, target)) ?? fields.find((one) => one.key === key);
  const shared = (other: Form): number => form.fields.filter((field) => sameIn(other, field)).length;
  const [now] = (screen?.forms ?? []).filter(shared).toSorted((one, other) => shared(other) - shared(one));
  if (!now) return form;
  const kept = form.fields.flatMap((field): Field | [] => {
    const fresh = sameIn(now, field);
    if (isEntered(field) || !fresh) return isEntered(field) ? field : [];
    return Bun.deepEquals(fresh.options, field.options) ? field : { ...fresh, opener: field.opener };
  });
  return { ...now, fields: [...kept, ...now.fields.filter((field) => mayGrow && !sameIn(form, field))] };
}
