import { plainText } from '../../system/plain-text.ts';
import type { Dom } from './dom.ts';
import { findRowLists, type Row, scrollerOf } from './input-rows.ts';

/** A part of a page that reacts to something other than a press. */
export interface Input {
  /** An `option` is an entry of a menu or of a scripted select, and a `dropdown` is a field that opens such a select. */
  kind: 'search' | 'select' | 'checkbox' | 'slider' | 'dropdown' | 'option' | 'tooltip' | 'row' | 'list';
  name: string;
  /** Identifies the element whatever its wording: its `name` attribute, id or classes, without numbers. */
  handle: string;
  isInLayout: boolean;
  /** For a select: the texts of the options that can be chosen in place of the present one. */
  options?: string[];
  /** The `name` attribute, unless the element is in a form that posts. It is the likely query parameter. */
  parameter?: string;
  /** If the element is in a form that is sent by GET, as a filter is: the URL that the form would open now. */
  formUrl?: string;
  /** For a select: the values of `options`. */
  values?: string[];
  range?: { min: number; max: number; now: number };
  /** For a row: the number of its list on the page, its position there, its texts, and its number of elements. */
  row?: { list: number; position: number; parts: string[]; size: number };
  /** A row that shows no sign of reacting to a click, or a list that does not scroll. */
  isInert?: boolean;
}

export interface FoundInput extends Pick<Input, 'kind' | 'row' | 'isInert'> {
  element: Element;
  /** The part of the element to click. */
  target?: Element;
}

/** Runs inside the page. With the DevTools console's API, it also sees the rows that only have a listener. */
export function readInputs(dom: Dom): Input[] {
  const urlOf = (form: HTMLFormElement): string | undefined => {
    const url = URL.parse(form.getAttribute('action') ?? '', document.baseURI);
    if (url) url.search = `${new URLSearchParams(new FormData(form) as unknown as string[][])}`;
    return url?.href;
  };
  const rangeOf = (slider: Element): Input['range'] => {
    const { min, max, value } = slider as Partial<HTMLInputElement>;
    const now = Number(value ?? slider.ariaValueNow);
    return { min: Number(min || slider.ariaValueMin || 0), max: Number(max || slider.ariaValueMax || 100), now };
  };
  let sliders = 0;
  return findInputs(dom).map(({ element, kind, row, isInert }) => {
    const name = element.getAttribute('name') ?? '';
    const isField = element.matches('input, select');
    const handle = name || (isField && element.id) || `${element.localName}.${element.getAttribute('class')}`;
    // The two ends of a range are alike but for their order.
    const end = kind === 'slider' ? ` ${sliders++}` : '';
    const options = kind === 'select' ? otherOptions(element as HTMLSelectElement) : undefined;
    const label = kind === 'list' ? dom.labelOf(element) : dom.nameOf(element);
    return {
      kind,
      name: (label || name || (/\d|:/.test(element.id) ? '' : element.id) || kind).slice(0, 200),
      // React's generated ids, such as `:r1a:`, depend on what was rendered before.
      handle: handle.replace(/\d+|[:«_]r_?[\da-v]+[:»_]/g, '') + end,
      isInLayout: dom.isIn(element, 'layout') && !dom.isIn(element, 'main'),
      options: options?.map(({ label }) => label),
      values: options?.map(({ value }) => value),
      parameter: methodOf(element) === 'post' || !isField ? undefined : name || element.id,
      formUrl:
        isField && name && methodOf(element) === 'get' ? urlOf(element.closest('form') as HTMLFormElement) : undefined,
      range: kind === 'slider' ? rangeOf(element) : undefined,
      row,
      isInert,
    };
  });
}
readInputs.uses = [findInputs, otherOptions, methodOf];

/** Runs inside the page. The elements of `readInputs`, in the same order. */
export function findInputs(dom: Dom): FoundInput[] {
  const TEXT_FIELD = 'input:is([type=search], [type=text], :not([type])):not([readonly])';
  const SEARCH = `[type=search], [role=searchbox], :is([role=search], search) *, [name=q], [name=s], [name=query],
    [name*=search i], [id*=search i], [placeholder*=search i], [aria-label*=search i], [placeholder*=filter i]`;
  const TOOLTIP = `[data-tooltip], [data-tooltip-content], [data-tooltip-id], [data-tip], [data-tippy-content],
    [data-toggle=tooltip], [data-bs-toggle=tooltip], [data-bs-toggle=popover], [class*=tooltip i]:not([role=tooltip])`;
  const OPTION = ':is([role=option], [role^=menuitem], [role=radio]):not(a[href], :has(a[href]), option)';
  const FEWEST_ROWS_TO_SCROLL = 5;
  const kindOf = (element: Element): Input['kind'] | undefined => {
    if (element.matches('select:not([multiple])')) return 'select';
    if (element.matches('[type=range], [role=slider]')) return 'slider';
    if (element.matches(OPTION)) return element.clientWidth > 2 ? 'option' : undefined;
    // A checkbox of a form that posts does nothing until it is sent, unless it selects all the rows of a table.
    if (element.matches('[type=checkbox], [role=checkbox]'))
      return methodOf(element) !== 'post' || element.matches('th *, [onchange], [onclick]') ? 'checkbox' : undefined;
    if (element.matches(TEXT_FIELD) && element.matches(SEARCH)) return 'search';
    if (element.matches('input[role=combobox]')) return 'dropdown';
    if (element.matches(TEXT_FIELD) && element.matches('form[method=get i] *')) return 'search';
    return element.matches(TOOLTIP) && !element.matches(TEXT_FIELD) ? 'tooltip' : undefined;
  };
  // Component libraries lay a transparent field over the picture of one.
  const isOffered = (element: Element): boolean =>
    dom.isShown(element) ||
    (element.matches('[type=checkbox], [type=range], input[role=combobox]') &&
      element.checkVisibility({ visibilityProperty: true }) &&
      dom.isShown(element.parentElement ?? element));
  const fields = dom.all(`select, input, [role=slider], [role=checkbox], ${OPTION}, ${TOOLTIP}`).flatMap((element) => {
    const kind = isOffered(element) && !element.matches(':disabled, [aria-disabled=true]') && kindOf(element);
    return kind ? { element, kind } : [];
  });

  const lists = findRowLists(dom);
  const isOption = ({ element }: Row): boolean => element.matches(OPTION) || element.querySelector(OPTION) !== null;
  const rows = lists.flatMap(({ rows }, list) =>
    rows.flatMap((one, position): FoundInput | [] => {
      const { element, pieces, target } = one;
      if (isOption(one)) return [];
      // A record has several parts. A single text is as likely to be a choice or a command.
      if (pieces.length < 2) return target ? { element, target, kind: 'option' } : [];
      const parts = pieces.slice(0, 20).map(({ text }) => plainText(text).slice(0, 100));
      const row = { list, position, parts, size: element.querySelectorAll('*').length };
      return { element, target: target ?? pieces[0]?.holder, kind: 'row', row, isInert: !target };
    }),
  );
  const scrolled = lists
    .filter(({ rows }) => rows.length >= FEWEST_ROWS_TO_SCROLL)
    .sort((a, b) => b.parent.scrollHeight - a.parent.scrollHeight)
    .map(({ parent }): FoundInput => {
      const { scrollHeight, clientHeight } = scrollerOf(dom, parent);
      return { element: parent, kind: 'list', isInert: scrollHeight <= clientHeight + 1 };
    });
  rows.sort((a, b) => Number(a.isInert ?? false) - Number(b.isInert ?? false));
  return [...scrolled, ...fields.slice(0, 2000), ...rows.slice(0, 300)];
}
findInputs.uses = [findRowLists, scrollerOf, methodOf, plainText];

/** The options that can be chosen in place of the present one. */
export function otherOptions({ options }: HTMLSelectElement): HTMLOptionElement[] {
  return [...options].filter(({ value, selected, disabled }) => value && !selected && !disabled).slice(0, 50);
}

/** How the element's form is sent. Empty if there is none, or if it says nothing and so leaves that to a script. */
function methodOf(element: Element): string {
  const form = element.closest('form');
  return form?.getAttribute('method')?.toLowerCase() ?? (form?.hasAttribute('action') ? 'get' : '');
}
