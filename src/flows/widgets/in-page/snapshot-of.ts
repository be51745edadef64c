// Runs inside the page. Reads everything about an element and its page that an action could change.
import { type Widget, widgetOf } from './widget-of.ts';

export interface Snapshot extends Widget {
  /** The text of the smallest element around it that has any. It tells a row from the one that takes its place. */
  row: string;
  /** For a checkbox: the same text of the page's next checkbox. */
  nextRow?: string;
  /** A checkbox that is neither checked nor unchecked. */
  isMixed: boolean;
  /** Its position and size in its parent, and the parent's position in the document's tree. */
  place: string;
  /** The page's text, without what only a screen reader gets. */
  pageText: string;
  /** The texts of the page's alerts and status messages. */
  messages: string[];
  /** How many buttons and dialogs the page shows. */
  buttons: number;
  /** What the element holds together with the small fields after it, as with a code that has a box for each digit. */
  boxes?: string;
  /** Whether a field has reached its `maxlength`. */
  isFull: boolean;
}

/** Undefined if the element has left the page. `earlierText` stands in for the page's text. */
export function snapshotOf(element: Element, earlierText?: string): Snapshot | undefined {
  if (!element.isConnected || !element.checkVisibility()) return undefined;
  const { value = '', maxLength } = element as HTMLInputElement;
  const ancestors: HTMLElement[] = [];
  for (let one = element.parentElement; one; one = one.parentElement) ancestors.push(one);

  const live = [...document.querySelectorAll<HTMLElement>('[aria-live], [role=alert], [role=status]')];
  const unseen = live.filter(({ offsetWidth }) => offsetWidth <= 1);
  const pageText = unseen.reduce(
    (text, one) => text.replace(one.innerText, ''),
    earlierText ?? document.body.innerText,
  );

  const isSmall = (one: HTMLInputElement): boolean => (one.maxLength > 0 && one.maxLength <= 4) || one.offsetWidth < 80;
  const fieldsIn = (holder?: Element): HTMLInputElement[] =>
    [...(holder?.querySelectorAll('input') ?? [])].filter(({ offsetWidth }) => offsetWidth > 1);
  const group = fieldsIn(ancestors.slice(0, 3).find((one) => fieldsIn(one).length > 1)).filter(isSmall);
  const isInGroup = group.length > 2 && group.includes(element as HTMLInputElement);

  // Offsets ignore scrolling and transforms. A freely placed element has its transform in `style`.
  const places = [element as HTMLElement, ...ancestors].map((one, depth) => {
    const index = [...(one.parentElement?.children ?? [])].indexOf(one);
    const shift = [one.style?.transform, one.style?.left, one.style?.top, one.getAttribute('transform')].join('');
    return depth < 3 ? [index, one.offsetLeft, one.offsetWidth, /[1-9]/.test(shift.replace('3d', '')) && shift] : index;
  });
  const rowOf = (one: HTMLElement | null): string => (one ? one.innerText?.trim() || rowOf(one.parentElement) : '');
  const alike = [
    ...document.querySelectorAll<HTMLElement>(
      element.role ? `[role="${CSS.escape(element.role)}"]` : '[type=checkbox]',
    ),
  ];
  const next = alike[alike.indexOf(element as HTMLElement) + 1];
  const buttons = document.querySelectorAll('button, [role=button], dialog, [role$=dialog]');
  return {
    ...widgetOf(element),
    row: rowOf(element as HTMLElement),
    nextRow: next && rowOf(next),
    isMixed: element.matches('[type=checkbox]:indeterminate, [aria-checked=mixed]'),
    place: places.slice(0, -3).join(),
    pageText: pageText.replace(/\s+/g, ' ').trim(),
    messages: live.filter((one) => !unseen.includes(one) && !one.contains(element)).map(({ innerText }) => innerText),
    buttons: [...buttons].filter((one) => one.checkVisibility({ visibilityProperty: true })).length,
    boxes: isInGroup ? group.map((one) => one.value).join('') : undefined,
    isFull: maxLength > 0 && value.length >= maxLength,
  };
}
