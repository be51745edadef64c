// Chooses what to search for, press, change and hover over on a page.

import type { Input } from '../../browser/view/inputs.ts';
import { identityOf } from '../../checks/controls/press.ts';
import { isHazardous } from '../../checks/controls.ts';
import type { CapturedPage } from '../capture.ts';
import type { Usables } from '../looking/look.ts';
import type { Action, Placed } from '../probe.ts';
import { firstThat, type Quota } from './quota.ts';
import { searchWords } from './search-words.ts';

export interface UsablePage extends Usables {
  page: CapturedPage;
  screen: string;
  /** Both versions run the same scripts on the same HTML and data. Only an action that asks the server can differ then. */
  runsAlike: boolean;
  /** The screen can be compared by its HTML, and so can a search whose form stays on it. */
  isPlain: boolean;
}

/** The most actions of each sort on one route. */
const BUDGET = { searchFields: 2, presses: 20, inputs: 6, hovers: 3 };
/** On how many pages the search field of the shared layout is tried, each time with that page's words. */
const PAGES_FOR_SITE_SEARCH = 2;

export function actionsOn(page: UsablePage, quota: Quota): Action[] {
  return [
    ...searches(page, quota),
    ...presses(page, quota),
    ...changes(page, quota),
    ...hovers(page, quota),
    ...rows(page, quota),
  ];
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
  const isNew = ({ handle, isInLayout }: Input): boolean =>
    isInLayout
      ? page.lists.length > 0 && quota.take(`search ${handle}`, PAGES_FOR_SITE_SEARCH)
      : quota.take(`search ${handle} ${screen}`);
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

function presses({ controls, runsAlike }: UsablePage, quota: Quota): Action[] {
  const hazardous = new Set(controls.filter(isHazardous).map(identityOf));
  // Only a control that shows something may ask the server. The requests of the others are held.
  // A link that sorts or turns the page is followed as a link.
  const mayDiffer = placed(controls).filter(({ onlyShows, isLink }) => (onlyShows ? !isLink : !runsAlike));
  const chosen = firstThat(mayDiffer, BUDGET.presses, (control) => {
    // A control with the same name and markup runs the same code on any page. The markup includes its form's address.
    const identity = `press ${identityOf(control)} ${control.hints.replace(/\d+/g, '')} ${runsAlike}`;
    return !hazardous.has(identityOf(control)) && quota.take(identity);
  });
  return chosen.map((control) => ({ kind: 'press', control }));
}

function changes({ inputs, screen, runsAlike }: UsablePage, quota: Quota): Action[] {
  const all = [...ofKind(inputs, 'select').filter(({ options }) => options?.length), ...ofKind(inputs, 'checkbox')];
  // Where the page runs alike, only a filter can differ. One in a form is opened by its address, as a link is.
  const mayDiffer = all.filter(({ formUrl, parameter }) => !runsAlike || (!formUrl && parameter));
  const isNew = ({ kind, handle, formUrl }: Input): boolean => quota.take(`${kind} ${handle} ${formUrl ? screen : ''}`);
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

/** A single-page app's rows often have no link. The click shows which page a row opens. */
function rows({ inputs, screen }: UsablePage, quota: Quota): Action[] {
  return firstThat(ofKind(inputs, 'row'), 1, () => quota.take(`row ${screen}`)).map((input) => ({
    kind: 'click',
    input,
  }));
}

function ofKind(inputs: Input[], kind: Input['kind']): Placed<Input>[] {
  return placed(inputs).filter((input) => input.kind === kind);
}

function placed<Element>(elements: Element[]): Placed<Element>[] {
  return elements.map((element, index) => ({ ...element, index, count: elements.length }));
}
