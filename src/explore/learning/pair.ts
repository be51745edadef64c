// Makes a second record, the twin. Only with two can a flow see that a search or a delete takes the right one.
import type { Step } from '../../flows/files/steps.ts';
import { entriesOf, type Passage, stepsOf } from '../forms/get-through.ts';
import { type Entry, MARKS, MARKUP, OWN, TWIN } from '../forms/values.ts';
import type { Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { Lesson } from '../writing/lesson.ts';
import type { Place } from './place.ts';
import { lists } from './presence.ts';
import { brokenLesson } from './subject.ts';

export interface Pair {
  noun: string;
  passage: Passage;
  /** The steps to the list that shows both. */
  listWay: Step[];
  /** That list before the twin was added, and afterwards. */
  before: Screen;
  screen: Screen;
  addTwin: Step[];
  /** Whether the twin's text has markup in it. */
  hasMarkup: boolean;
  /** The steps with such a text, if they have caused a server error. */
  breaking?: Step[];
}

/** For the twin. `compare` then sees a text that is cut short, or that loses its line break. */
const LONG_TEXT = `${'This second line is long, so that a text which is cut short shows. '.repeat(4)}End.`;
export const NO_MARKUP: Step = { expect: 'absent', target: { css: 'i[onclick="{unique}"]', in: { css: 'html' } } };

export async function makePair(tryOut: TryOut, noun: string, passage: Passage, list: Place): Promise<Pair | undefined> {
  const listWay = list.way.map((step) => (step.fill ? { ...step, value: '{unique}' } : step));
  const hasRoom = ({ kind, field }: Entry, length: number): boolean =>
    kind === 'phrase' && (field.limits.maxLength ?? Infinity) > length + 40;
  const takesMarkup = (entry: Entry): boolean => entry.field.type === 'text' && hasRoom(entry, MARKUP.length);
  const harder = (value: string, entry: Entry): string => {
    if (takesMarkup(entry)) return `${value} ${MARKUP}`;
    return entry.field.type === 'long' && hasRoom(entry, LONG_TEXT.length) ? `${value}\n${LONG_TEXT}` : value;
  };
  const [plain, marked] = [stepsOf(passage, TWIN), stepsOf(passage, TWIN, harder)];
  const { serverErrors } = tryOut;
  // The app may refuse markup.
  const tries = Bun.deepEquals(plain, marked) ? [plain] : [marked, plain];
  for (const addTwin of tries) {
    const screen = await tryOut.screenAfter([...addTwin, ...listWay]);
    if (!screen || !lists(screen, MARKS.twin)) continue;
    const hasMarkup = addTwin === marked && entriesOf(passage).some(takesMarkup);
    const breaking =
      addTwin === plain && tries.length > 1 && tryOut.serverErrors.length > serverErrors.length ? marked : undefined;
    const pair = { noun, passage, listWay, before: list.screen, screen, addTwin, hasMarkup, breaking };
    return lists(screen, MARKS.own) ? pair : undefined;
  }
  return undefined;
}

/** A lesson that begins by adding both records. */
export function lessonWith({ noun, passage, addTwin }: Pair, verb: string, title: string): Lesson {
  return new Lesson(verb, title).do(`Add a new ${noun}, and a second one.`, [...stepsOf(passage, OWN), ...addTwin]);
}

export function faultsOfEscaping({ noun, addTwin, listWay, screen, breaking }: Pair): Lesson[] {
  if (breaking) return [brokenLesson('symbols-in', `Add a new ${noun} with symbols in its text`, breaking)];
  const lesson = new Lesson('markup-in', `Markup in a ${noun} is shown as text`, { finding: 'error' })
    .do(`Add a new ${noun} with markup in its text.`, addTwin)
    .expect('the list shows the markup as text.', [...listWay, NO_MARKUP]);
  return screen.hasTypedMarkup ? [lesson] : [];
}
