import { escapeBraces } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';

/** Something that `explore` has seen hold, or go wrong, on its way to becoming a flow. */
export class Lesson {
  readonly items: { text: string; steps: Step[]; isExpectation: boolean }[] = [];
  /** It changes data that it has not made itself. */
  fromSeed?: true;
  finding?: 'error' | 'warning';
  answerOnly?: string;

  /** `verb` begins the flow's name. */
  constructor(
    readonly verb: string,
    readonly title: string,
  ) {}

  do(text: string, steps: Step[]): this {
    if (steps.length > 0) this.items.push({ text, steps, isExpectation: false });
    return this;
  }

  /** `steps` may go to a page first. With no expectation among them, there is no item. */
  expect(text: string, steps: Step[]): this {
    if (steps.some(({ expect }) => expect)) this.items.push({ text: `Expect: ${text}`, steps, isExpectation: true });
    return this;
  }

  get hasExpectation(): boolean {
    return this.items.some(({ isExpectation }) => isExpectation);
  }
}

/** A route or a label, as it can stand in an item. */
export function inWords(text: string): string {
  return escapeBraces(text)
    .replace(/(Expect|Afterwards):/g, '$1')
    .replaceAll('<', '‹');
}
