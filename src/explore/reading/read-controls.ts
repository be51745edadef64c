// Runs inside the page. Describes what can be pressed, and the field that searches.
import type { Dom } from '../../browser/view/dom.ts';
import type { Pressable } from './screen.ts';
import { rowOf, rowSelectorOf, targetOf } from './targets.ts';

export function pressableOf(dom: Dom, element: Element, unique: string): Pressable {
  const { form, href } = element as HTMLButtonElement & HTMLAnchorElement;
  const icon = element.querySelector('svg, i, img');
  const attributes = [
    'id',
    'name',
    'class',
    'href',
    'data-method',
    'data-action',
    'data-url',
    'data-test',
    'data-testid',
  ];
  const hints = [
    ...attributes.map((one) => element.getAttribute(one)),
    icon?.getAttribute('class'),
    icon?.getAttribute('data-testid'),
  ];
  const isSubmit = Boolean(form) && element.matches('[type=submit], button:not([type])');
  const row = rowOf(dom, element);
  return {
    target: targetOf(dom, element, unique),
    name: dom.nameOf(element).slice(0, 80),
    hints: [...hints, isSubmit && form?.getAttribute('action')].filter(Boolean).join(' '),
    href: element.matches('a[href]:not([href^="#"], [href^="javascript:"]), a[href^="#/"]') ? href : undefined,
    acts: [...element.attributes].some(
      ({ name, value }) => /confirm|-method$|^hx-(?!get)/.test(name) || /confirm\w*\(/i.test(value),
    ),
    row: row && { text: dom.textOf(row).slice(0, 500), css: rowSelectorOf(row) },
    isRow: row === element,
    opensMenu:
      element.matches(
        '[aria-haspopup]:not([aria-haspopup=false]), [data-toggle=dropdown], [data-bs-toggle=dropdown], summary',
      ) || /^([…⋮⋯]|\.\.\.|(more|actions|options)\b)/i.test(dom.nameOf(element)),
    isInLayout: dom.isIn(element, 'layout') && !dom.isIn(element, 'main'),
    sendsFields: isSubmit && Boolean(form?.querySelector('input:not([type=hidden], [type=submit]), select, textarea')),
    isAmongFields: [...(element.closest('form')?.querySelectorAll('textarea, [type=text]') ?? [])].some(dom.isShown),
  };
}
pressableOf.uses = [targetOf, rowOf, rowSelectorOf];

/** A menu's markup may say nothing. Its sign is a hidden group of controls right after an icon. */
export function menuOpenersOf(dom: Dom): Element[] {
  const openers = dom.all('a[href], button').flatMap((control) => {
    if (control.checkVisibility()) return [];
    let menu = control;
    while (menu.parentElement && !menu.parentElement.checkVisibility()) menu = menu.parentElement;
    const opener = menu.previousElementSibling;
    const isMenu = menu !== control && !menu.querySelector('input:not([type=hidden]), select, textarea');
    // A button with other words may act, and then show a message with a link.
    const isIcon =
      opener && dom.isShown(opener) && /^(\P{L}*|(more|actions?|options|menu)\P{L}*)$/iu.test(dom.textOf(opener));
    return isMenu && isIcon && getComputedStyle(opener).cursor === 'pointer' ? opener : [];
  });
  return [...new Set(openers)];
}

/** The page's own search field, or else that of its layout. */
export function searchFieldOf(dom: Dom): Element | undefined {
  const SEARCH = `[type=search], [role=searchbox], :is([role=search], search) *, [name=q], [name=query], [name*=search i],
    [placeholder*=search i]`;
  const buttonOf = (field: Element): string => {
    const button = field.closest('form')?.querySelector('[type=submit], button:not([type])');
    return button ? dom.nameOf(button) : '';
  };
  const fields = dom
    .shown('input:is([type=search], [type=text], :not([type])):not([role=combobox])')
    .filter((one) => one.matches(SEARCH) || /^(search|find|filter)\b/i.test(buttonOf(one)));
  return fields.find((one) => !dom.isIn(one, 'layout')) ?? fields[0];
}
