// What a flow can expect of a page that shows a record's values.
import type { Step } from '../../flows/files/steps.ts';
import { containsText, textPattern } from '../../system/contains-text.ts';
import { numberIn } from '../../system/numbers.ts';
import { type Entry, entered, expectationOf, inTabs, MARKS, type Variant } from '../forms/values.ts';
import type { Form, Screen } from '../reading/screen.ts';
import { rowOf } from './presence.ts';

/** An expectation for each entered value that the page shows, in its text or in `form`. */
export function expectationsOn(
  screen: Screen,
  entries: Entry[],
  variant: Variant,
  form = screen.forms.find(holdsMark),
): Step[] {
  const seen = entries.flatMap((entry) => {
    const value = entered(entry, variant);
    if (value === undefined) return [];
    const field = form?.fields.find((one) => one.key === entry.field.key && isSameValue(one.value, value));
    const steps = field ? expectationOf(field) : textOn(screen, entry, value, variant);
    return { field: field ?? { ...entry.field, opener: undefined }, steps };
  });
  seen.sort((one, other) => Number(one.field.opener !== undefined) - Number(other.field.opener !== undefined));
  return inTabs(seen, ({ steps }) => steps);
}

function textOn(screen: Screen, { kind }: Entry, value: string, { mark }: Variant): Step[] {
  if (value.includes(mark)) {
    // An app may capitalise a title.
    const [asShown] = screen.sightings.flatMap(({ text }) => textPattern(value, 'i').exec(text)?.[0] ?? []);
    return asShown ? [{ expect: 'text', value: asShown }] : [];
  }
  // A whole number could be anything in a row, such as a part of the time.
  const row = /^(decimal|digits)$/.test(kind) ? rowOf(screen, mark) : undefined;
  const shown = row?.text.match(/\d[\d.,]*\d/g)?.find((word) => isSameValue(word, value));
  return row && shown && containsText(row.text, shown) ? [{ expect: 'text', value: shown }] : [];
}

export function holdsMark(form: Form | undefined): boolean {
  return form?.fields.some(({ value, options }) => value.includes(MARKS.own) && options.length === 0) ?? false;
}

/** An app may change the case of a text, and add zeros to a number and seconds to a time. */
function isSameValue(shown: string, value: string): boolean {
  return (
    shown.trim().toLowerCase() === value.toLowerCase() ||
    shown === `${value}:00` ||
    (/^[\d.]+$/.test(value) && numberIn(shown, 'en') === Number(value))
  );
}
