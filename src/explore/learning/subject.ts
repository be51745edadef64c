import type { FlowContext } from '../../flows/context.ts';
import type { Step } from '../../flows/files/steps.ts';
import type { Passage } from '../forms/get-through.ts';
import type { Form } from '../reading/screen.ts';
import { inWords, Lesson } from '../writing/lesson.ts';

/** A form that is being learned. */
export interface Subject {
  context: FlowContext;
  way: Step[];
  form: Form;
  /** The address of the form's page. */
  route: string;
  /** What the form is about, such as `ticket`. */
  noun: string;
  /** The routes that are likeliest to show what the form saves. */
  near: string[];
  /** Puts the data back to its seed. */
  reset(): Promise<void>;
}

export interface Learned {
  outcome: 'through' | 'stuck' | 'kept-off' | 'only-shows';
  /** Why it is stuck, or why there is no lesson. */
  detail?: string;
  lessons: Lesson[];
}

/** The labels of the fields that are entered, for an item's text. */
export function labelsOf({ pages }: Passage): string {
  const labels = pages.flatMap(({ entries }) => entries.map(({ field }) => inWords(field.label || field.key)));
  return new Intl.ListFormat('en').format(
    labels.length > 6 ? [...labels.slice(0, 5), `${labels.length - 5} more`] : labels,
  );
}

/** A flow that fails for as long as the steps cause a server error or an exception. */
export function brokenLesson(verb: string, text: string, steps: Step[]): Lesson {
  const lesson = new Lesson(`error-on-${verb}`, `${text} with no error`).do(`${text}.`, steps);
  lesson.finding = 'error';
  return lesson.expect('the app answers with no server error and no exception.', [
    { expect: 'visible', target: { css: 'html' } },
  ]);
}
