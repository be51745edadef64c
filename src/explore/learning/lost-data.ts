// Lessons for what a form has lost. Many fields are not meant to come back, so each needs a sign that this one is.
import type { Step } from '../../flows/files/steps.ts';
import { entriesOf, type Passage, stepsOf } from '../forms/get-through.ts';
import { wordsIn } from '../forms/safety.ts';
import { type Entry, entered, inTabs, OWN } from '../forms/values.ts';
import type { Screen } from '../reading/screen.ts';
import { inWords, Lesson } from '../writing/lesson.ts';
import type { Places } from './places.ts';
import { shown } from './presence.ts';
import { expectationsOn } from './shown-values.ts';

/** A value counts as lost only if the record's own form has the same field. */
export function lostValues(noun: string, passage: Passage, { edit, list, own, others }: Places): Lesson[] {
  const lost = entriesOf(passage).flatMap((entry) => {
    const value = entered(entry, OWN);
    const field = edit?.form.fields.find(({ key }) => key === entry.field.key);
    const isShown = [list, own, ...others].some(
      (place) => place && expectationsOn(place.screen, [entry], OWN).length > 0,
    );
    return value?.includes(OWN.mark) && field?.value === '' && !isShown ? { field, value } : [];
  });
  const expectations = inTabs(lost, ({ field, value }): Step[] => [{ expect: 'value', target: field.target, value }]);
  const lesson = new Lesson('lost-value-in', `A new ${noun} keeps every value`, { finding: 'warning' })
    .do(`Add a new ${noun}.`, stepsOf(passage, OWN))
    .expect('its form shows the values that were typed.', [...(edit?.way ?? []), ...expectations]);
  return lesson.hasExpectation ? [lesson] : [];
}

/** A record counts as lost only if the page that followed has a table with a column for each typed text. */
export function lostRecord(noun: string, passage: Passage, { columns }: Screen, goto: string): Lesson[] {
  const typed = entriesOf(passage).filter((entry) => entered(entry, OWN)?.includes(OWN.mark));
  const hasColumn = ({ field }: Entry): boolean => columns.some((name) => wordsIn(name) === wordsIn(field.label));
  const lesson = new Lesson('lost', `A new ${noun} is saved`, { finding: 'warning' })
    .do(`Add a new ${noun}.`, stepsOf(passage, OWN))
    .expect(`${inWords(goto)} lists it.`, [{ goto }, { ...shown(OWN.mark), timeout: 1000 }]);
  return typed.length > 0 && typed.every(hasColumn) ? [lesson] : [];
}
