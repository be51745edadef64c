// Judges the options of a select that both versions have.

import type { Option } from '../../browser/view/content-model.ts';
import { isId } from '../../config/address-parts.ts';
import { shortList } from '../../system/text.ts';
import { type Context, type ControlChange, nameOf, quote, warning } from './change.ts';
import { summaryOf } from './lookups.ts';
import { TOKEN } from './normalize.ts';
import { Pairing } from './pairing.ts';
import { badValueIn } from './text-rules.ts';
import { changedValue, isSameText, readValues } from './values.ts';
import type { Entry, View } from './view.ts';
import { becameKey } from './word-rules.ts';
import { phraseOf } from './words.ts';

type Pair = [before: Option, after: Option];

export function optionChanges(field: Entry, newField: Entry, context: Context): ControlChange[] {
  if (!field.options || !newField.options) return [];
  const { known, views } = context;
  // An option with no value is a prompt, such as "Choose…".
  const [options = [], newOptions = []] = [field.options, newField.options].map((all) =>
    all.filter(({ value }) => value),
  );
  const { pairs, lost, added } = new Pairing(options, newOptions)
    .byKey(({ value, label }) => `${value} ${label}`)
    .byKey(({ value }) => value)
    .byKey(({ label }) => label);
  const error = (detail: string, verb: string, more?: Partial<ControlChange>): ControlChange[] => [
    { kind: 'state', severity: 'error', message: `${nameOf(field)} ${verb}`, detail, ...more },
  ];

  // A choice of the app's own may move to another select, as a column does from "Available" to "Shown".
  const offers = (view: View, { label }: Option): number => summaryOf(view).options.get(label)?.length ?? 0;
  const gone = [...lost].filter(
    (one) => standsForRecord(one, context) || offers(views.head, one) < offers(views.base, one),
  );
  if (gone.length > 0) return error('options', `no longer offers ${labelsOf(gone)}`);
  if (pairs.some(([one, other]) => one.isSelected !== other.isSelected)) {
    const [before, after] = [field.options, newField.options].map(
      (all) => labelsOf(all.filter(({ isSelected }) => isSelected)) || 'nothing',
    );
    return error('value', `is set to ${after}, and was set to ${before}`, { field: field.text });
  }

  const renamed = pairs.filter(([one, other]) => !isSameText(one.label, other.label));
  const [from, to] = wrongLabelIn(renamed, options, context) ?? [];
  if (from && to) {
    const shift = changedValue(from.label, to.label)?.shift;
    return error('options', `offers ${labelsOf([to])} in place of ${labelsOf([from])}`, { shift });
  }

  // A record that the base left out, or one that is offered twice. A new choice of the app's own is only an addition.
  const isRecord = ({ value, label }: Option): boolean =>
    options.some((option) => option.label === label) || (/^\d+$/.test(value) && known.isData(label));
  if ([...added].some(isRecord)) return error('options', `also offers ${labelsOf(added)}`);
  if (added.size > 0) return [warning(`${nameOf(field)} also offers ${labelsOf(added)}`)];
  if (lost.size > 0) return [warning(`${labelsOf(lost)} moved from ${nameOf(field)} to another one`)];
  const isReordered = pairs.some(([one, other]) => options.indexOf(one) !== newOptions.indexOf(other));
  if (isReordered && options.filter(({ label }) => known.isData(label)).length > Math.max(2, options.length / 2))
    return error('options', 'has its options in another order');
  return isReordered || renamed.length > 0
    ? [warning(`the options of ${nameOf(field)} are reworded or reordered`)]
    : [];
}

/** The first renamed option that shows other data, and not other wording. */
function wrongLabelIn(renamed: Pair[], options: Option[], context: Context): Pair | undefined {
  const isOtherData = ([{ label }, { label: newLabel }]: Pair): boolean =>
    Boolean(badValueIn(newLabel, label) ?? changedValue(label, newLabel)) ||
    becameKey(label, newLabel) ||
    options.some((option) => option.label === newLabel);
  // The app may reword all of its own choices, but not the names of all records.
  const wordsOf = ({ label }: Option): string => phraseOf(readValues(label).rest);
  const isRecordReplaced = ([one, other]: Pair): boolean =>
    standsForRecord(one, context) && !wordsOf(other).includes(wordsOf(one));
  const isEachReplaced = renamed.length >= 3 && renamed.length === options.length && renamed.every(isRecordReplaced);
  return renamed.find(isOtherData) ?? (isEachReplaced ? renamed[0] : undefined);
}

function standsForRecord({ value, label }: Option, { known }: Context): boolean {
  return isId(value) || value === TOKEN || (known.isData(label) && !known.isRepeated(label));
}

function labelsOf(options: Iterable<Option>): string {
  return shortList([...options].map(({ label }) => quote(label)));
}
