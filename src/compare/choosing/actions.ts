// Chooses what to search for, press, change, click and scroll on a page.

import type { Control } from '../../browser/view/controls.ts';
import type { Input } from '../../browser/view/inputs.ts';
import { identityOf } from '../../checks/controls/press.ts';
import { isHazardous } from '../../checks/controls.ts';
import type { ElementAction as Action, Placed, UsablePage } from '../probe.ts';
import { firstThat, type Quota, spread } from './quota.ts';
import { searchWords, showsData } from './search-words.ts';
import { mostVaried } from './varied-rows.ts';

/** The most actions of each sort on one page. */
const BUDGET = { searchFields: 2, presses: 20, inputs: 6, sliders: 2, options: 2, hovers: 3, lists: 2 };
/** How many controls beside a list are pressed on each screen, although another screen had them too. */
const FILTERS_OF_A_SCREEN = 4;
/** How many rows of a list are clicked, and how many beyond each list's first in all the lists that are drawn alike. */
const ROWS = { ofList: 4, ofTemplate: 7 };
/** On how many screens the search field of the shared layout is tried, each time with that page's words. */
const SCREENS_FOR_SITE_SEARCH = 4;

/** Those that are likeliest to change which data is shown come first. */
export function actionsOn(page: UsablePage, quota: Quota): Action[] {
  return [searches, slides, options, changes, presses, hovers, scrolls, rows].flatMap((choose) => choose(page, quota));
}

/** The URL that the input's form opens with this value, if it is sent by GET. */
export function urlWith({ formUrl, parameter }: Input, value: string): string | undefined {
  if (!formUrl || !parameter) return undefined;
  const url = new URL(formUrl);
  url.searchParams.set(parameter, value);
  return url.href;
}

function searches({ page, inputs, screen, isPlain }: UsablePage, quota: Quota): Action[] {
  const wordsFor = (input: Input): string[] => {
    const staysOnPage = URL.parse(input.formUrl ?? '')?.pathname === new URL(page.url).pathname;
    return searchWords(page, isPlain && staysOnPage && !input.isInLayout).slice(
      0,
      searchesRecords(input) ? undefined : 1,
    );
  };
  const isNew = (input: Input): boolean => {
    if (input.isInLayout)
      return (
        showsData(page) &&
        quota.take(`search ${screen}`) &&
        quota.take(`search ${input.handle}`, SCREENS_FOR_SITE_SEARCH)
      );
    // A widget's filter runs the same script on every plain screen.
    return quota.take(`search ${input.handle} ${isPlain && !searchesRecords(input) ? '' : screen}`);
  };
  const [firstWord] = searchWords(page, false);
  if (firstWord === undefined) return [];
  return firstThat(ofKind(inputs, 'search'), BUDGET.searchFields, isNew).flatMap((input): Action[] => [
    ...wordsFor(input).map((text): Action => ({ kind: 'search', input, text })),
    ...(quota.take(`type ${input.handle}`) ? [{ kind: 'type', input, text: firstWord } as const] : []),
  ]);
}

/** A field in the layout with no form of its own filters a menu. One in a form that posts filters a widget, or is held. */
function searchesRecords({ formUrl, parameter, isInLayout }: Input): boolean {
  return formUrl !== undefined || (parameter !== undefined && !isInLayout);
}

function presses({ controls, inputs, page, screen, runsAlike, loadsData }: UsablePage, quota: Quota): Action[] {
  const hazardous = new Set(controls.filter(mayHarm).map(identityOf));
  // Rows that are buttons are clicked as rows. One is pressed too, in case it writes.
  const rowNames = new Set(ofKind(inputs, 'row').flatMap(({ name, row }) => (row?.position ? name : [])));
  const isNew = (control: Control): boolean => {
    const { onlyShows, isLink, isInLayout, mark, name, hints } = control;
    // A link that sorts or turns the page is followed as a link.
    if (hazardous.has(identityOf(control)) || rowNames.has(name) || (onlyShows && isLink)) return false;
    const identity = `press ${identityOf(control)} ${hints.replace(/\d+/g, '')} ${runsAlike}`;
    // One pager, or one button that opens a filter, serves many lists, and each list has its own query.
    const mayFilter = loadsData && page.lists.length > 0 && !isInLayout && mark !== '';
    const isFilter =
      mayFilter && quota.take(`${identity} ${screen}`) && quota.take(`filters ${screen}`, FILTERS_OF_A_SCREEN);
    // Otherwise a control with the same name and markup runs the same code on any page. The markup includes its form's
    // address. Only a control that shows something may ask the server, since the requests of the others are held.
    return ((onlyShows || !runsAlike) && quota.take(identity)) || isFilter;
  };
  return firstThat(controls, BUDGET.presses, isNew).map((control) => ({ kind: 'press', control }));
}

/** A control that has words is judged by those, and not by an icon beside them, such as the cross of a filter's chip. */
function mayHarm(control: Control): boolean {
  const { name, hints } = control;
  const hasWords = /\p{L}/u.test(name) && !hints.includes(name);
  return isHazardous({ ...control, hints: hasWords ? hints.replace(/[\w-]*icon[\w-]*/gi, '') : hints });
}

function changes({ inputs, screen, runsAlike, loadsData }: UsablePage, quota: Quota): Action[] {
  const all = [...ofKind(inputs, 'select').filter(({ options }) => options?.length), ...ofKind(inputs, 'checkbox')];
  // Where the page runs alike, only a filter can differ. One in a form is opened by its address, as a link is.
  const mayDiffer = all.filter(({ formUrl, parameter }) => !runsAlike || (!formUrl && (parameter || loadsData)));
  const isNew = ({ kind, handle, formUrl, isInLayout }: Input): boolean =>
    quota.take(`${kind} ${handle} ${formUrl || (loadsData && !isInLayout) ? screen : ''}`);
  return firstThat(mayDiffer, BUDGET.inputs, isNew).map((input) => {
    const [text] = input.options ?? [];
    return text === undefined ? { kind: 'tick', input } : { kind: 'choose', input, text };
  });
}

function hovers({ inputs, runsAlike }: UsablePage, quota: Quota): Action[] {
  const isNew = ({ handle }: Input): boolean => quota.take(`hover ${handle} ${runsAlike}`);
  return firstThat(ofKind(inputs, 'tooltip'), runsAlike ? 1 : BUDGET.hovers, isNew).map((input) => ({
    kind: 'hover',
    input,
  }));
}

function slides({ inputs, screen }: UsablePage, quota: Quota): Action[] {
  const isNew = ({ handle }: Input): boolean => quota.take(`slide ${handle} ${screen}`);
  return firstThat(ofKind(inputs, 'slider'), BUDGET.sliders, isNew).map((input) => {
    const { min = 0, max = 0, now = 0 } = input.range ?? {};
    // Either end of a range then leaves some rows in, and some out.
    const share = now - min < (max - min) / 2 ? 0.25 : 0.5;
    const goal = min + (max - min) * (min + (max - min) * share === now ? share + 0.25 : share);
    return { kind: 'slide', input, text: `${max - min >= 4 ? Math.round(goal) : goal}` };
  });
}

/** Scripted selects, and the entries of those and of menus. */
function options({ inputs, screen, runsAlike, loadsData }: UsablePage, quota: Quota): Action[] {
  if (runsAlike && !loadsData) return [];
  const entries = ofKind(inputs, 'option').filter(({ name, handle }) => !isHazardous({ name, hints: handle }));
  const isNew = ({ kind, name, isInLayout }: Input): boolean => quota.take(`${kind} ${name} ${isInLayout || screen}`);
  // The first entry of a select is often the one that is set.
  const all = [...ofKind(inputs, 'dropdown'), ...spread(entries, BUDGET.options).reverse()];
  return firstThat(all, BUDGET.options, isNew).map((input) => ({ kind: 'click', input }));
}

/** A list with no pager may load more at its end. On pages that load no data, one such list stands for all alike. */
function scrolls({ inputs, page, screen, loadsData }: UsablePage, quota: Quota): Action[] {
  const [longest] = ofKind(inputs, 'list').filter(({ isInLayout }) => !isInLayout);
  if (!longest || page.links.some(({ isPager }) => isPager)) return [];
  return quota.take(`scroll ${longest.handle} ${loadsData ? screen : ''}`) ? [{ kind: 'scroll', input: longest }] : [];
}

/** A single-page app's rows often have no link, and only a click opens their pages. */
function rows({ inputs, screen }: UsablePage, quota: Quota): Action[] {
  const safe = ofKind(inputs, 'row').filter(({ name }) => !isHazardous({ name, hints: '' }));
  const lists = [...Map.groupBy(safe, ({ row }) => row?.list).values()].sort((a, b) => b.length - a.length);
  const isNew = ([first]: Input[]): boolean => quota.take(`rows ${first?.handle} ${first?.isInLayout || screen}`);
  return firstThat(lists, BUDGET.lists, isNew).flatMap((list) =>
    mostVaried(list, quota)
      .take(ROWS.ofList)
      .filter(({ handle, row }, index) => index === 0 || quota.take(`more ${handle} ${row?.size}`, ROWS.ofTemplate))
      .map((input): Action => ({ kind: 'click', input }))
      .toArray(),
  );
}

function ofKind(inputs: Placed<Input>[], kind: Input['kind']): Placed<Input>[] {
  return inputs.filter((input) => input.kind === kind && !input.isInert);
}
