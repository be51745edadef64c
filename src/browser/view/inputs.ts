import type { Dom } from './dom.ts';
import { findLists } from './lists.ts';

/** A part of a page that reacts to something other than a press. */
export interface Input {
  kind: 'search' | 'select' | 'checkbox' | 'tooltip' | 'row';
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
  /** The element's centre. Set only for the element at index `aimAt`. */
  point?: { x: number; y: number };
}

/**
 * Runs inside the page. Reads the search fields, selects, checkboxes, elements with a scripted tooltip, and the first
 * row of each list whose rows open by a script. The one at
 * index `aimAt` is scrolled into view, and is readied: a search field is emptied, and a select is set to `options[option]`.
 */
export function readInputs(dom: Dom, aimAt?: number, option = 0): Input[] {
  const TEXT_FIELD = 'input:is([type=search], [type=text], :not([type])):not([readonly])';
  const SEARCH = `[type=search], [role=searchbox], :is([role=search], search) *, [name=q], [name=s], [name=query],
    [name*=search i], [id*=search i], [placeholder*=search i], [aria-label*=search i], [placeholder*=filter i]`;
  const TOOLTIP = `[data-tooltip], [data-tooltip-content], [data-tooltip-id], [data-tip], [data-tippy-content],
    [data-toggle=tooltip], [data-bs-toggle=tooltip], [data-bs-toggle=popover], [class*=tooltip i]:not([role=tooltip])`;
  const formOf = (element: Element): HTMLFormElement | null => element.closest('form');
  const methodOf = (element: Element): string =>
    formOf(element)?.getAttribute('method')?.toLowerCase() ?? (formOf(element)?.hasAttribute('action') ? 'get' : '');
  const kindOf = (element: Element): Input['kind'] | undefined => {
    if (element.matches('select:not([multiple])')) return 'select';
    // A checkbox of a form that posts does nothing until it is sent, unless it selects all the rows of a table.
    if (element.matches('input[type=checkbox]'))
      return methodOf(element) !== 'post' || element.matches('th *, [onchange], [onclick]') ? 'checkbox' : undefined;
    if (!element.matches(TEXT_FIELD)) return element.matches(TOOLTIP) ? 'tooltip' : undefined;
    return element.matches(SEARCH) ? 'search' : undefined;
  };
  const otherOptions = ({ options }: HTMLSelectElement): HTMLOptionElement[] =>
    [...options].filter(({ value, selected, disabled }) => value && !selected && !disabled).slice(0, 50);
  const urlOf = (form: HTMLFormElement): string | undefined => {
    const url = URL.parse(form.getAttribute('action') ?? '', document.baseURI);
    if (url) url.search = `${new URLSearchParams(new FormData(form) as unknown as string[][])}`;
    return url?.href;
  };
  const aim = (element: Element, kind: Input['kind']): Input['point'] => {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    if (kind === 'search') {
      (element as HTMLInputElement).focus();
      (element as HTMLInputElement).select();
    }
    const chosen = kind === 'select' && otherOptions(element as HTMLSelectElement)[option];
    // Use a timer, since a listener may open a dialog or leave the page.
    if (chosen)
      setTimeout(() => {
        chosen.selected = true;
        for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
      });
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  };

  const opensByScript = (row: Element): boolean =>
    getComputedStyle(row).cursor === 'pointer' && !row.matches('a, :has(a[href])');
  const rows = findLists(dom).lists.flatMap(({ rows }) => rows.slice(0, 1).filter(opensByScript));
  const found = dom.shown(`select, input, ${TOOLTIP}`).flatMap((element) => {
    const kind = element.matches(':disabled') ? undefined : kindOf(element);
    return kind ? { element, kind } : [];
  });
  found.push(...rows.map((element) => ({ element, kind: 'row' as const })));
  return found.slice(0, 2000).map(({ element, kind }, index) => {
    const name = element.getAttribute('name') ?? '';
    const handle =
      name ||
      (kind !== 'tooltip' && kind !== 'row' && element.id) ||
      `${element.localName}.${element.getAttribute('class')}`;
    const options = kind === 'select' ? otherOptions(element as HTMLSelectElement) : undefined;
    return {
      kind,
      name: (dom.nameOf(element) || name || element.id || kind).slice(0, 200),
      handle: handle.replace(/\d+/g, ''),
      isInLayout: dom.isIn(element, 'layout') && !dom.isIn(element, 'main'),
      options: options?.map(({ label }) => label),
      values: options?.map(({ value }) => value),
      parameter: methodOf(element) === 'post' ? undefined : name || element.id,
      formUrl:
        kind !== 'tooltip' && name && methodOf(element) === 'get'
          ? urlOf(formOf(element) as HTMLFormElement)
          : undefined,
      ...(index === aimAt && { point: aim(element, kind) }),
    };
  });
}
readInputs.uses = [findLists];
