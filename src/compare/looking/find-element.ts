// Finds an action's element on either version, although the head may have moved or reworded it.

import type { Tab } from '../../browser/page/tab.ts';
import { type Control, readControls, readJudgedControls } from '../../browser/view/controls.ts';
import { type Input, readInputs } from '../../browser/view/inputs.ts';
import { type Readable, readPage } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';
import { identityOf } from '../../checks/controls/press.ts';
import type { Placed } from '../probe.ts';
import type { Usables } from './look.ts';

const APPEARING = { quiet: 500, atMost: 3000 };

/** The tab, for functions that look for inputs. They have to be run one in a call, as the API is gone after an `await`. */
export function withConsoleApi(tab: Tab): Readable {
  return { evaluate: (expression) => tab.evaluate(expression, { includeCommandLineAPI: true }) };
}

export async function readUsables(tab: Tab): Promise<Usables> {
  // Reading the controls scrolls the page, so it comes last.
  const inputs = await inputsOf(tab);
  return { inputs, ...(await readPage(tab, { controls: readJudgedControls })) };
}

/** Waits for this version's own element. */
export function findControl(wanted: Placed<Control>, visit: Visit): Promise<Placed<Control> | undefined> {
  const controls = async (): Promise<Control[]> => (await readPage(visit.tab, { controls: readControls })).controls;
  return visit.until(async () => matchControl(wanted, await controls()), APPEARING);
}

export function findInput(wanted: Placed<Input>, visit: Visit): Promise<Placed<Input> | undefined> {
  return visit.until(async () => matchInput(wanted, await inputsOf(visit.tab)), APPEARING);
}

export function matchControl(wanted: Placed<Control>, all: Control[]): Placed<Control> | undefined {
  // An identity has no numbers, which tell the buttons of a pager apart, and no address, which tells two exports apart.
  const byAddress = (control: Control): string => identityOf(control) + control.name + control.hints;
  const byName = (control: Control): string => identityOf(control) + control.name;
  return (
    match(wanted, all, [byAddress]) ??
    match(wanted, all, [byName, identityOf, ({ kind, hints }) => hints && kind + hints])
  );
}

export function matchInput(wanted: Placed<Input>, all: Input[]): Placed<Input> | undefined {
  const byHandle = ({ kind, handle }: Input): string => kind + handle;
  const byName = ({ kind, name }: Input): string => kind + name;
  // A row's values may have another format. Its first words and its position still tell it from the other records.
  const byPosition = ({ row }: Input): string => (row ? `${row.position} ${row.parts[0]?.replace(/\d+/g, '')}` : '');
  if (wanted.kind === 'row') return match(wanted, all, [byName, byPosition]);
  if (wanted.kind === 'option') return match(wanted, all, [byName]);
  if (wanted.kind === 'list') return match(wanted, all, [byHandle, ({ kind }) => kind]);
  return match(wanted, all, [(input) => byHandle(input) + input.name, byHandle]);
}

export function placed<Element>(elements: Element[]): Placed<Element>[] {
  return elements.map((element, index) => ({ ...element, index, count: elements.length }));
}

async function inputsOf(tab: Tab): Promise<Input[]> {
  return (await readPage(withConsoleApi(tab), { inputs: readInputs })).inputs;
}

/** Finds the element by the first key that some element shares. Later keys do not depend on wording. */
function match<Element>(
  wanted: Placed<Element>,
  all: Element[],
  keys: ((element: Element) => string)[],
): Placed<Element> | undefined {
  for (const [rank, keyOf] of keys.entries()) {
    const key = keyOf(wanted);
    const alike = placed(all).filter((one) => key && keyOf(one) === key);
    const inPlace = alike.find(({ index, count }) => index === wanted.index && count === wanted.count);
    // A guess among several could press another button, whose effect would then look like a difference.
    const found = inPlace ?? (rank === 0 || alike.length === 1 ? alike[0] : undefined);
    if (found) return found;
  }
  return undefined;
}
