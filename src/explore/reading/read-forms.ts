// Runs inside the page. Finds the forms that may change data, with or without a `<form>`.
import type { Dom } from '../../browser/view/dom.ts';
import type { ElementQuery } from '../../flows/files/steps.ts';
import { pressableOf, searchFieldOf } from './read-controls.ts';
import type { Field, Form } from './screen.ts';
import { rowOf, targetOf } from './targets.ts';

export function readForms(dom: Dom, unique: string): Form[] {
  const FIELD = `input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea,
    [contenteditable=true], [role=combobox]`;
  const BUTTON = 'button, [type=submit], [type=button], [role=button]';
  const search = searchFieldOf(dom);
  // Component libraries lay a transparent field over the picture of one.
  const isOffered = (one: Element): boolean =>
    !one.matches(':disabled, [readonly]:not([role=combobox]), [aria-hidden=true], [tabindex="-1"]') &&
    (dom.isShown(one) ||
      (one.matches('[type=checkbox], [type=radio]') && one.checkVisibility()) ||
      (openerOf(dom, one) ?? editorOf(dom, one)) !== undefined);
  const holderOf = (field: Element): Element | undefined => {
    const form = (field as HTMLInputElement).form ?? field.closest('form');
    if (form) return form;
    const hasButton = (one: Element): boolean => [...one.querySelectorAll(BUTTON)].some((button) => dom.textOf(button));
    let holder = field.parentElement;
    while (holder && !hasButton(holder)) holder = holder.parentElement;
    return holder && holder !== document.body ? holder : undefined;
  };
  const isSubmit = (one: Element): boolean =>
    Boolean((one as HTMLButtonElement).form) && (one as HTMLButtonElement).type === 'submit';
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
    const picksRow = (one: Element): boolean =>
      one.matches('[type=checkbox]') && Boolean(rowOf(dom, one)?.querySelector('a[href]'));
    const boxes = own.filter((one) => one.matches('[type=checkbox]') && rowOf(dom, one));
    const isBulk = !own.some(isTyped) && (boxes.length > 1 || boxes.some(picksRow));
    if (!holder || isBulk || own.length === 0) return [];
    const all = dom.shown(BUTTON).filter((one) => ((one as HTMLButtonElement).form ?? holder) === holder);
    const submits = all.filter(isSubmit);
    const others = all.filter((one) => holder.contains(one) && dom.textOf(one)).reverse();
    // A button between two fields, such as "Upload", serves one of them.
    const inOrder = [...holder.querySelectorAll(FIELD)];
    const fieldsAfter = (button: Element): number =>
      inOrder.filter((field) => button.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING).length %
      inOrder.length;
    submits.sort((one, other) => fieldsAfter(one) - fieldsAfter(other));
    const first = dom.all(BUTTON).find((one) => isSubmit(one) && (one as HTMLButtonElement).form === holder);
    const buttons = (submits.length > 0 ? submits : others).slice(0, 6).map((button) => ({
      ...pressableOf(dom, button, unique),
      isDefault: button === first,
      isDisabled: button.matches(':disabled, [aria-disabled=true]'),
    }));
    // A form that only reads may still be the first step of adding something.
    const addsSomething = /\b(add|new|create|next|continue)\b/i.test(
      `${buttons[0]?.name} ${holder.getAttribute('action')}`,
    );
    if (/get/i.test(method) && !addsSomething) return [];
    const groups = [
      ...Map.groupBy(own, (one) => (one.matches('[type=radio]') && one.getAttribute('name')) || one).values(),
    ];
    const read = groups.slice(0, 200).map((group) => fieldOf(dom, group, own, unique));
    // What shows at once is entered first, since opening a tab hides it.
    read.sort((one, other) => Number(one.opener !== undefined) - Number(other.opener !== undefined));
    return { fields: read, buttons, isReal: submits.length > 0, action: holder.getAttribute('action') ?? '' };
  });
}
readForms.uses = [editorOf, fieldOf, openerOf, pressableOf, searchFieldOf, rowOf];

/** The frame of the rich text editor that stands in for a hidden `textarea`. */
function editorOf(dom: Dom, field: Element): HTMLIFrameElement | undefined {
  const frame = field.matches('textarea') && !dom.isShown(field) && field.nextElementSibling?.querySelector('iframe');
  return frame && dom.isShown(frame) && frame.contentDocument?.body?.isContentEditable ? frame : undefined;
}

/** The tab or the summary that shows a hidden part of a form. A form that is hidden as a whole is found by a press. */
function openerOf(dom: Dom, field: Element): Element | undefined {
  const form = field.closest('form');
  if (!form || !dom.isShown(form) || field.checkVisibility()) return undefined;
  for (let part = field.parentElement; part && part !== form; part = part.parentElement) {
    const [id, link] = [part.id, `#${part.id}`].map((one) => JSON.stringify(one));
    const openers = part.matches('details:not([open])')
      ? [...part.children].filter((one) => one.matches('summary') && dom.isShown(one))
      : part.id && !dom.isShown(part)
        ? dom.shown(`[aria-controls=${id}], a[href$=${link}], [data-target=${link}], [data-bs-target=${link}]`)
        : [];
    if (openers[0]) return getComputedStyle(field).display === 'none' ? undefined : openers[0];
  }
  return undefined;
}

/** `group` is one field, or the buttons of a radio group. */
export function fieldOf(dom: Dom, group: Element[], all: Element[], unique: string): Field {
  const ERROR = '[class*=error i], [class*=invalid i], [role=alert]';
  const field = group[0] as HTMLInputElement;
  const select = field instanceof HTMLSelectElement ? (field as HTMLSelectElement) : undefined;
  // A field that is sent by its name takes any text, and only suggests some.
  const isDropdown = !select && field.role === 'combobox' && !field.matches('input[name]:not([readonly])');
  const scripted = isDropdown ? 'dropdown' : field.matches('input') ? field.type : 'long';
  const type = select ? (select.multiple ? 'multiple' : 'select') : scripted;

  // The largest part of the form that has no other field holds this one's label and message.
  let box: Element = field;
  const hasOther = (one: Element): boolean => all.some((other) => !group.includes(other) && one.contains(other));
  while (box.parentElement && !box.matches('form') && !hasOther(box.parentElement)) box = box.parentElement;
  const marked = [box, ...box.querySelectorAll(ERROR)].filter((one) => one.matches(ERROR) && dom.isShown(one));
  const texts = marked.map((one) => (one.contains(field) ? '' : dom.textOf(one)));
  // The star of a required field may be styled as an error.
  const message = texts.filter((text) => /\p{L}/u.test(text)).join(' ');
  const isMarked = field.ariaInvalid === 'true' || marked.some((one) => one.contains(field));
  const cell = field.closest('td');
  const header = cell?.closest('table')?.querySelectorAll('thead th')[cell.cellIndex]?.textContent.trim();
  const named = dom.nameOf(field);
  const beside = box.querySelector('label, dt, th')?.textContent.trim();
  const label = ((named === field.name || !named) && (header || beside)) || named;
  const help = select ? '' : `${field.placeholder ?? ''} ${dom.textOf(box).replace(label, '')}`.trim().slice(0, 200);
  const radios = type === 'radio' ? (group as HTMLInputElement[]) : undefined;
  const choices = [...(radios ?? select?.options ?? [])].filter(({ value, disabled }) => value && !disabled);
  // The id of a record that the replay has made differs each time.
  const valueIn = (choice?: HTMLInputElement | HTMLOptionElement): string =>
    (choice instanceof HTMLOptionElement && choice.label.includes(unique) ? choice.label : choice?.value) ?? '';
  const chosen = radios?.find(({ checked }) => checked) ?? select?.selectedOptions[0];
  const editor = editorOf(dom, field);
  const typed = editor?.contentDocument?.body.textContent.trim() ?? field.value ?? field.textContent;
  const own = radios || select ? valueIn(chosen) : typed;
  const values = choices.map(valueIn);
  const frame = `textarea[name=${JSON.stringify(field.name)}] + * iframe`;
  const target: ElementQuery = editor ? { css: 'body', frame } : targetOf(dom, field, unique);
  const ownLabel = field.labels?.[0] && named !== field.name ? named.replace(/[\s:*]+$/, '') : '';
  const opening = openerOf(dom, field);
  const opener: ElementQuery | undefined = opening && targetOf(dom, opening, unique);
  const limit = (text: string): number | undefined =>
    text && Number.isFinite(Number(text)) ? Number(text) : undefined;
  return {
    key: field.getAttribute('name') || (/\d|:/.test(field.id) ? '' : field.id) || label || type,
    label: label.replace(/[\s:*]+$/, '').slice(0, 60),
    help,
    // The label finds a field that has been renamed. The flow then shows whether the server still reads it.
    target:
      target.field && !target.in && !radios && /^[^\d]{2,40}$/.test(ownLabel) ? { ...target, label: ownLabel } : target,
    opener,
    type,
    // A password that the page has filled in must not be stored with the exploration.
    value: type === 'checkbox' ? `${field.checked}` : type === 'password' ? '' : own,
    isRequired:
      field.required ||
      field.ariaRequired === 'true' ||
      [label, ...texts].some((text) => text.includes('*')) ||
      box.querySelector('.required') !== null,
    suggests: field.matches('[role=combobox], [aria-autocomplete=list], .ui-autocomplete-input') || undefined,
    options: values.filter((value, index) => index < 20 || value.includes(unique)),
    limits: {
      min: limit(field.min),
      max: limit(field.max),
      maxLength: field.maxLength > 0 ? field.maxLength : undefined,
      takesDecimals: type !== 'number' || /any|\./.test(field.step),
    },
    error: message || field.validationMessage || (isMarked ? help || 'It is marked as wrong.' : undefined),
  };
}
fieldOf.uses = [editorOf, openerOf, targetOf];
