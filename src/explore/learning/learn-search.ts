// Learns by which texts a search finds a record, and which filters show and hide it.
import { UNIQUE } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';
import { entriesOf } from '../forms/get-through.ts';
import { entered, MARKS, OWN } from '../forms/values.ts';
import type { Control, Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { inWords, type Lesson } from '../writing/lesson.ts';
import { lessonWith, type Pair } from './pair.ts';
import { searchFor } from './places.ts';
import { gone, lists, rowOf, shown } from './presence.ts';

interface SearchPage {
  way: Step[];
  screen: Screen;
}

const NOWHERE = `ax${UNIQUE}`;
const MAX = { searches: 4, filters: 2 };

export async function learnSearch(tryOut: TryOut, pair: Pair): Promise<Lesson[]> {
  const lesson = lessonWith(pair, 'search', `A search or a filter finds the right ${pair.noun}`);
  // Some apps search by POST.
  lesson.answerOnly = 'A search stores nothing.';
  for (const filter of pair.screen.filters.filter((one) => valueIn(one, pair)).slice(0, MAX.filters))
    await addFilter(lesson, tryOut, pair, filter);
  for (const page of await searchPagesOf(tryOut, pair)) await addSearches(lesson, tryOut, pair, page);
  return lesson.hasExpectation ? [lesson] : [];
}

/** The search field of the list, and that of the page to which its link "Search" leads. */
async function searchPagesOf(tryOut: TryOut, { listWay, screen }: Pair): Promise<SearchPage[]> {
  const start = listWay.slice(0, 1);
  const link = screen.pressables.find(({ name, href, row }) => href && !row && /^(\w+ )?(search|find)$/i.test(name));
  const way = link && [...start, { click: link.target }];
  const page = way && (await tryOut.screenAfter(way));
  // A field in the layout is likely to lead to that same page.
  const isOwnField =
    page && !Bun.deepEquals(page.search?.target, screen.search?.target) && !(screen.search && link.isInLayout);
  return [{ way: start, screen }, ...(way && isOwnField ? [{ way, screen: page }] : [])].filter(
    ({ screen }) => screen.search,
  );
}

async function addSearches(lesson: Lesson, tryOut: TryOut, pair: Pair, { way, screen }: SearchPage): Promise<void> {
  const search = (value: string): Step[] => [...way, ...(searchFor(screen, value) ?? [])];
  const found: { label: string; steps: Step[]; expectations: Step[] }[] = [];
  // A page may repeat what was searched for. A search for what no record has shows where it does.
  const echoes = (await tryOut.screenAfter(search(NOWHERE)))?.sightings ?? [];
  const signOf = (result: Screen): Step | undefined => {
    const row = echoes.some(({ row }) => row) ? undefined : rowOf(result, MARKS.own);
    const link = result.sightings.find(({ opener }) => opener?.has === MARKS.own)?.opener;
    const target = (echoes.some(({ opener }) => opener) || !link?.role ? undefined : link) ?? row?.target;
    if (echoes.length > 0) return target && { expect: 'visible', target };
    return lists(result, MARKS.own) ? shown(MARKS.own) : undefined;
  };
  async function tryWith(label: string, value: string): Promise<void> {
    const steps = search(value);
    const result = await tryOut.screenAfter(steps);
    const isFound = result && signOf(result);
    const twinIsGone = isFound ? await gone(tryOut, MARKS.twin, rowOf(result, MARKS.own)) : [];
    if (isFound && twinIsGone.length > 0) found.push({ label, steps, expectations: [isFound, ...twinIsGone] });
  }

  const texts = entriesOf(pair.passage).filter((entry) => entered(entry, OWN)?.includes(MARKS.own));
  for (const entry of texts.slice(0, MAX.searches))
    await tryWith(`its ${inWords(entry.field.label || entry.field.key)}`, `${entered(entry, OWN)}`);
  await tryWith('capitals', `AA${UNIQUE}`);
  // The twin's mark does not end like this.
  if (found.length > 0) await tryWith('a part of a word', MARKS.own.slice(1));
  // An app may keep the search in the session, where it would hide the twin from what is learned next.
  const list = await tryOut.screenAfter(pair.listWay);
  const clear = list?.search?.value || (list && !lists(list, MARKS.twin)) ? search('') : [];
  await tryOut.firstFailing(clear);
  const [first, ...others] = found;
  if (!first) return;
  const also =
    others.length > 0 ? `, also by ${new Intl.ListFormat('en').format(others.map(({ label }) => label))}` : '';
  lesson.optionally(() =>
    lesson
      .do(`Search${way.length > 1 ? ', on the search page,' : ''} for the first one by ${first.label}.`, first.steps)
      .expect(`only that one is found${also}.`, [
        ...first.expectations,
        ...others.flatMap(({ steps, expectations }) => [...steps, ...expectations]),
      ]),
  );
}

async function addFilter(lesson: Lesson, tryOut: TryOut, pair: Pair, filter: Control): Promise<void> {
  const { target, options, hasButton, label } = filter;
  const choose = (value: string): Step[] => [{ select: target, value }, ...(hasButton ? [{ submit: target }] : [])];
  const own = `${valueIn(filter, pair)}`;
  const other = options.findLast((option) => option !== own && option !== filter.value);
  const start = pair.listWay.slice(0, 1);
  const hidden = other && (await tryOut.screenAfter([...start, ...choose(other)]));
  const isGone = hidden ? await gone(tryOut, MARKS.own, rowOf(pair.screen, MARKS.own)) : [];
  const again = await tryOut.screenAfter(choose(own));
  if (!other || isGone.length === 0 || !again || !rowOf(again, MARKS.own)) return;
  lesson.optionally(() =>
    lesson
      .do(`Set the filter ${inWords(label)} to another value.`, [...start, ...choose(other)])
      .expect('they are hidden, and show again with their own value.', [...isGone, ...choose(own), shown(MARKS.own)]),
  );
}

/** The filter's option that was also chosen for the records. */
function valueIn({ options }: Control, { passage }: Pair): string | undefined {
  const chosen = entriesOf(passage).flatMap((entry) => (/choice/.test(entry.kind) ? entered(entry, OWN) : []));
  return options.find((option) => chosen.includes(option));
}
