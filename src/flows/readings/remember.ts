import type { Tab } from '../../browser/page/tab.ts';
import { quoted } from '../files/describe.ts';
import { filledIn, usesUnique } from '../files/placeholders.ts';
import { namesIn, type Step } from '../files/steps.ts';
import { locate } from '../replay/locate.ts';
import type { Player } from '../replay/player.ts';
import { cannot, type StepError, type StepOutcome } from '../replay/step-outcome.ts';
import { searchLists, UNFINISHED } from '../widgets/virtual-lists.ts';
import { readElements, readWholeList } from './read-elements.ts';
import { numberOf, type Reading } from './reading.ts';

/** Plays a `remember` step. */
export async function remember(name: string, step: Step, player: Player, timeout: number): Promise<StepOutcome> {
  const { waits, remembered } = player;
  const target = filledIn(step.target ?? { css: 'body' }, player);
  // A page that is still loading may show a placeholder, such as "$0.00".
  await waits.forLateChanges();
  let readings: Reading[] = [];
  const look = async ({ page }: Tab): Promise<string | undefined> => {
    const elements = locate(page, target);
    const earlier = readings;
    readings = await readElements(elements, step, player.unique);
    // Two equal readings in a row, since a number may count up to its value.
    if (readings.length > 0) return Bun.deepEquals(readings, earlier) ? undefined : 'it keeps changing';
    if ((await elements.count()) === 0) return 'there is no such element';
    return step.pattern ? `nothing in it matches ${quoted(step.pattern)}` : 'it shows no text';
  };
  const isDrawn = async (): Promise<boolean> => {
    await look(player.tab);
    return readings.length > 0;
  };
  const search = async (): Promise<boolean> =>
    readings.length === 0 && (await searchLists(target, player, isDrawn)) === 'found';
  const wrong = await waits.until(timeout, look, search);
  if (wrong) return cannot(step, wrong);
  const all = readings.length > 1 ? await readWholeList(step, player) : undefined;
  if (all === 'unfinished') return cannot(step, UNFINISHED);
  readings = all ?? readings;
  const isOwn = usesUnique(step.target);
  remembered.set(
    name,
    readings.map((reading) => ({ ...reading, isOwn })),
  );
  return 'passed';
}

/** An error if the step needs a remembered value that this replay lacks. It says nothing about the app. */
export function whyUnusable(step: Step, { remembered }: Player): StepError | undefined {
  const refusal = (reason: string): StepError => ({ ...cannot(step, reason), kind: 'refused' });
  const placeholders = namesIn(step);
  const missing = [...placeholders, ...(step.of ? [step.of] : [])].find((name) => !remembered.has(name));
  if (missing) return refusal(`${missing} has not been remembered`);
  const several = placeholders.find((name) => new Set(remembered.get(name)?.map(({ text }) => text)).size > 1);
  if (several)
    return refusal(`{${several}} stands for one text, and ${remembered.get(several)?.length} were remembered`);
  const number = step.expect === 'change' && numberOf(remembered.get(`${step.of}`) ?? []);
  const remedy = `Remember an element that has only the number, or pick it out with a pattern such as "of {${step.of}} left"`;
  return typeof number === 'string' ? refusal(`the remembered ${step.of} ${number}. ${remedy}`) : undefined;
}

/** A sentence that gives the values of the step's placeholders, such as `{total} is "30.00".` */
export function describeRemembered(step: Step, { remembered }: Player): string[] {
  return namesIn(step).map((name) => `{${name}} is ${quoted(`${remembered.get(name)?.[0]?.text}`)}.`);
}
