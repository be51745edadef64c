// Runs inside the page. Finds the forms that may change data, with or without a `<form>`.
import type { Dom } from '../../browser/view/dom.ts';
import type { Field, Form, Pressable } from './screen.ts';
import { rowOf, targetOf } from './targets.ts';

export function readForms(dom: Dom, unique: string): Form[] {
  const FIELD = `input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea,
    [contenteditable=true], [role=combobox]`;
  const BUTTON = 'button, [type=submit], [type=button], [role=button]';
  const search = searchFieldOf(dom);
  // Component libraries lay a transparent field over the picture of one.
  const isOffered = (one: Element): boolean =>
    !one.matches(':disabled, [readonly]:not([role=combobox]), [aria-hidden=true], [tabindex="-1"]') &&
    (dom.isShown(one) || (one.matches('[type=checkbox], [type=radio]') && one.checkVisibility()));
  const holderOf = (field: Element): Element | undefined => {
    const form = (field as HTMLInputElement).form ?? field.closest('form');
    if (form) return form;
    const hasButton = (one: Element): boolean => [...one.querySelectorAll(BUTTON)].some((button) => dom.textOf(button));
    let holder = field.parentElement;
    while (holder && !hasButton(holder)) holder = holder.parentElement;
    return holder && holder !== document.body ? holder : undefined;
  };
  const dialog = dom.shown('dialog:modal, [aria-modal=true]').at(-1);
  const fields = dom
    .all(FIELD)
    .filter((one) => one !== search && isOffered(one) && (dialog ? dialog.contains(one) : !dom.isIn(one, 'layout')));

  return [...Map.groupBy(fields, holderOf)].flatMap(([holder, shown]) => {
    const method = holder?.getAttribute('method') ?? (/^[^#]/.test(holder?.getAttribute('action') ?? '') ? 'get' : '');
    // In a form that the browser posts, a text field with no name only helps with another, as a filter does.
    const own = shown.filter((one) => !/post/i.test(method) || !one.matches('input:not([name], [role=combobox])'));
    const isTyped = (one: Element): boolean => !one.matches('select, [type=checkbox], [type=radio]');
    // A list's boxes with a select above them are a bulk action.
    const isBulk =
      !own.some(isTyped) && own.filter((one) => one.matches('[type=checkbox]') && rowOf(dom, one)).length > 1;
    if (!holder || /get/i.test(method) || isBulk || own.length === 0) return [];
    const isReal = holder instanceof HTMLFormElement;
    const all = dom.shown(BUTTON).filter((one) => ((one as HTMLButtonElement).form ?? holder) === holder);
    const submits = all.filter(
      (one) => isReal && (one as HTMLButtonElement).form && /submit/.test((one as HTMLButtonElement).type),
    );
    const others = all.filter((one) => holder.contains(one) && dom.textOf(one)).reverse();
    const buttons = (submits.length > 0 ? submits : others).slice(0, 6).map((button) => ({
      ...pressableOf(dom, button, unique),
      isDisabled: button.matches(':disabled, [aria-disabled=true]'),
    }));
    const groups = [
      ...Map.groupBy(own, (one) => (one.matches('[type=radio]') && one.getAttribute('name')) || one).values(),
    ];
    const read = groups.slice(0, 200).map((group) => fieldOf(dom, group, own, unique));
    return { fields: read, buttons, isReal: submits.length > 0, action: holder.getAttribute('action') ?? '' };
  });
}
readForms.uses = [fieldOf, pressableOf, searchFieldOf, rowOf];

/** `group` is one field, or the buttons of a radio group. */
function fieldOf(dom: Dom, group: Element[], all: Element[], unique: string): Field {
  const ERROR = '[class*=error i], [class*=invalid i], [role=alert]';
  const field = group[0] as HTMLInputElement;
  const select = field instanceof HTMLSelectElement ? (field as HTMLSelectElement) : undefined;
  const isDropdown = !select && field.role === 'combobox';
  const scripted = isDropdown ? 'dropdown' : field.matches('input') ? field.type : 'long';
  const type = select ? (select.multiple ? 'multiple' : 'select') : scripted;

  // The largest part of the form that has no other field holds this one's label and message.
  let box: Element = field;
  const hasOther = (one: Element): boolean => all.some((other) => !group.includes(other) && one.contains(other));
  while (box.parentElement && !box.matches('form') && !hasOther(box.parentElement)) box = box.parentElement;
  const marked = [box, ...box.querySelectorAll(ERROR)].filter((one) => one.matches(ERROR) && dom.isShown(one));
  const message = marked
    .map((one) => (one.contains(field) ? '' : dom.textOf(one)))
    .join(' ')
    .trim();
  const isMarked = field.ariaInvalid === 'true' || marked.some((one) => one.contains(field));
  const cell = field.closest('td');
  const header = cell?.closest('table')?.querySelectorAll('thead th')[cell.cellIndex]?.textContent.trim();
  const named = dom.nameOf(field);
  const label = (named === field.name && header) || named;
  const radios = type === 'radio' ? (group as HTMLInputElement[]) : undefined;
  const choices = [...(radios ?? select?.options ?? [])].filter(({ value, disabled }) => value && !disabled);
  const own = radios ? (radios.find(({ checked }) => checked)?.value ?? '') : (field.value ?? field.textContent);
  const limit = (text: string): number | undefined =>
    text && Number.isFinite(Number(text)) ? Number(text) : undefined;
  return {
    key: field.getAttribute('name') || (/\d|:/.test(field.id) ? '' : field.id) || label || type,
    label: label.replace(/[\s:*]+$/, '').slice(0, 60),
    target: targetOf(dom, field, unique),
    type,
    // A password that the page has filled in must not be stored with the exploration.
    value: type === 'checkbox' ? `${field.checked}` : type === 'password' ? '' : own,
    isRequired:
      field.required || field.ariaRequired === 'true' || label.includes('*') || box.querySelector('.required') !== null,
    options: choices.slice(0, 20).map(({ value }) => value),
    limits: {
      min: limit(field.min),
      max: limit(field.max),
      maxLength: field.maxLength > 0 ? field.maxLength : undefined,
      takesDecimals: type !== 'number' || /any|\./.test(field.step),
    },
    error: message || field.validationMessage || (isMarked ? 'It is marked as wrong.' : undefined),
  };
}
fieldOf.uses = [targetOf];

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
    row: row && dom.textOf(row).slice(0, 500),
    isInLayout: dom.isIn(element, 'layout') && !dom.isIn(element, 'main'),
    isInDialog: dom.isIn(element, 'dialog'),
    sendsFields: isSubmit && Boolean(form?.querySelector('input:not([type=hidden], [type=submit]), select, textarea')),
  };
}
pressableOf.uses = [targetOf, rowOf];

/** The page's own search field, or else that of its layout. */
export function searchFieldOf(dom: Dom): Element | undefined {
  const SEARCH = `[type=search], [role=searchbox], :is([role=search], search) *, [name=q], [name=query], [name*=search i],
    [placeholder*=search i]`;
  const fields = dom
    .shown('input:is([type=search], [type=text], :not([type])):not([role=combobox])')
    .filter((one) => one.matches(SEARCH));
  return fields.find((one) => !dom.isIn(one, 'layout')) ?? fields[0];
}
