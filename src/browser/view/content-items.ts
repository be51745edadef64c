// Runs inside the page. Reads what one element offers or shows, apart from its text.

import { plainText } from '../../system/plain-text.ts';
import type { Item } from './content-model.ts';
import type { Dom } from './dom.ts';

type OwnItem = Omit<Item, 'regions' | 'slot'>;

export function createItemReader(dom: Dom): (element: Element) => OwnItem[] {
  const BUTTON = `button, [role=button], [role=tab], [role=menuitem], a:is([href="#"], [href^="javascript:"]),
    input:is([type=submit], [type=button], [type=reset], [type=image])`;
  const TOGGLE = '[role=checkbox], [role=switch], [role=radio]';
  const FIELD = `input, select, textarea, ${TOGGLE}`;
  const CURRENT = '[aria-current]:not([aria-current=false]), [aria-selected=true], .active, .selected, .current';
  const LIMITS = ['min', 'max', 'step', 'minlength', 'maxlength', 'pattern', 'accept'];
  // A time's `datetime` is not shown, but it is exact where the text says only "3 minutes ago".
  const TOOLTIPS = [
    'datetime',
    'title',
    'data-tooltip-content',
    'data-tooltip',
    'data-bs-original-title',
    'data-original-title',
  ];
  const MAX_OPTIONS = 1000;
  const MAX_VALUE = 20_000;
  const ICON_SIZE = 32;

  const stateOf = (element: Element, more: Record<string, string | boolean | null | undefined>): Item['state'] => {
    const all = { disabled: element.matches(':disabled, [aria-disabled=true]'), ...more };
    return Object.fromEntries(Object.entries(all).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])));
  };
  const controlOf = (element: Element) => ({
    text: dom.nameOf(element).slice(0, 200),
    name: element.getAttribute('name') || undefined,
    isHidden: !dom.isShown(element) || undefined,
  });
  const isCurrent = (element: Element): true | undefined =>
    element.matches(`${CURRENT}, li:is(${CURRENT}) > *`) || undefined;

  const fieldOf = (element: Element): OwnItem => {
    const { value = '', checked, required, readOnly } = element as Partial<HTMLInputElement>;
    const type = element.matches(TOGGLE)
      ? element.role?.replace('switch', 'checkbox')
      : (element as HTMLInputElement).type;
    const options = element instanceof HTMLSelectElement ? [...element.options] : undefined;
    return {
      kind: 'field',
      ...controlOf(element),
      type,
      state: stateOf(element, {
        value: !options && type !== 'password' && `${value}`.slice(0, MAX_VALUE),
        checked: checked || element.ariaChecked === 'true',
        required: required || element.ariaRequired === 'true',
        readonly: readOnly,
        ...Object.fromEntries(LIMITS.map((name) => [name, element.getAttribute(name)])),
      }),
      options: options
        ?.filter((option, index) => index < MAX_OPTIONS || option.selected)
        .map(({ value, label, selected }) => ({ value, label: plainText(label), isSelected: selected || undefined })),
    };
  };
  const submitNameOf = (form: Element): string => {
    const button = form.querySelector('[type=submit], button:not([type])');
    return button ? dom.nameOf(button) : '';
  };
  // A field named `action` or `method` hides the form's property of that name, so read the attributes.
  const formOf = (form: Element): OwnItem => ({
    kind: 'form',
    isHidden: !dom.isShown(form) || undefined,
    text: dom.labelOf(form) || submitNameOf(form),
    address: URL.parse(form.getAttribute('action') || location.href, document.baseURI)?.href,
    state: {
      method: (form.getAttribute('method') || 'get').toUpperCase(),
      ...(form.querySelector('[type=file]') && { encoding: form.getAttribute('enctype') ?? '' }),
    },
  });
  const operableOf = (element: Element): OwnItem | undefined => {
    if (element.matches('a[href]:not([href="#"], [href^="javascript:"])') && element instanceof HTMLAnchorElement)
      return { kind: 'link', ...controlOf(element), address: element.href, isCurrent: isCurrent(element) };
    if (element.matches(BUTTON) && !element.matches(TOGGLE)) {
      const state = stateOf(element, { pressed: element.ariaPressed === 'true' });
      const { form, type } = element as Partial<HTMLButtonElement>;
      return {
        kind: 'button',
        ...controlOf(element),
        type: form ? type : undefined,
        state,
        isCurrent: isCurrent(element),
      };
    }
    if (element.matches(FIELD)) return fieldOf(element);
    return element.localName === 'form' ? formOf(element) : undefined;
  };

  const pictureOf = (element: Element): OwnItem | undefined => {
    if (element instanceof HTMLImageElement) {
      const { alt, src, complete, naturalWidth, width, height } = element;
      const isBroken = (src !== '' && complete && naturalWidth === 0) || undefined;
      const isSmall = Math.max(width, height) <= ICON_SIZE || undefined;
      return { kind: 'image', text: plainText(alt), address: src.slice(0, 300), isBroken, isSmall };
    }
    if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
      return { kind: 'gauge', text: `${Math.round((element.value / element.max) * 1000) / 10}%` };
    if (element.matches('[role=progressbar], [role=meter], [role=slider]') && element.ariaValueNow)
      return { kind: 'gauge', text: element.ariaValueNow };
    if (element.localName === 'canvas') return { kind: 'image', text: dom.labelOf(element) || 'chart' };
    const isEmpty = element.children.length === 0 && !element.textContent.trim();
    const width = isEmpty && element.matches(':not(col, th)') ? (element as HTMLElement).style?.width : undefined;
    if (width?.endsWith('%')) return { kind: 'gauge', text: width };
    if (element.localName !== 'svg' && !(isEmpty && element.matches('i[class], [class*=icon]'))) return undefined;
    const names = [
      element.getAttribute('data-testid'),
      element.querySelector('use')?.getAttribute('href')?.split('#')[1],
    ];
    const text = dom.labelOf(element) || names.find(Boolean) || element.getAttribute('class');
    return text ? { kind: 'icon', text } : undefined;
  };

  return (element) => {
    const isShown = dom.isShown(element);
    const title = isShown && plainText(TOOLTIPS.map((name) => element.getAttribute(name)).find(Boolean) ?? '');
    const tooltip: OwnItem | undefined = title ? { kind: 'tooltip', text: title } : undefined;
    return [operableOf(element) ?? (isShown ? pictureOf(element) : undefined), tooltip].filter((item) => !!item);
  };
}
