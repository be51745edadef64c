import type { Dom } from './dom.ts';
import { onlyShows } from './only-shows.ts';

/** A button, tab or menu. */
export interface Control {
  kind: 'button' | 'tab' | 'menu';
  name: string;
  /** The control's id, classes and target URL, which may hint at what it does, such as `btn-danger`. */
  hints: string;
  /** Text that distinguishes controls with the same name. Empty in a list row, as all rows have the same controls. */
  mark: string;
  isInLayout: boolean;
  /** A second press closes what the first one opened, as with a `<summary>`. */
  isExpander: boolean;
  /** It is a link to an address, whatever its role says. */
  isLink: boolean;
  /** The point at which to click the control, or null if it is covered. Set only for the control at index `aimAt`. */
  point?: { x: number; y: number } | null;
  /** Whether the control only changes the view, like a tab, pager, sort, search or expander. Not always set. */
  onlyShows?: boolean;
}

/**
 * Runs inside the page. Reads the controls that can be pressed. The one at index `aimAt` is scrolled into view, and with
 * `click` it also gets a click event.
 */
export function readControls(dom: Dom, aimAt?: number | 'each', click = false): Control[] {
  const CONTROLS = `button, summary, input:is([type=button], [type=submit], [type=image]), [role=button], [role=tab],
    [role=switch], [role=menu], [aria-haspopup]:not(input), [onclick]:not(a[href]), a[href="#"], a[href^="javascript:"]`;
  const elements = dom.shown(CONTROLS).filter((one) => {
    const { width, height } = one.getBoundingClientRect();
    return (
      width > 2 &&
      height > 2 &&
      !one.matches(':disabled, [aria-disabled=true], .disabled') &&
      !dom.around(one, '[inert]')
    );
  });
  const aim = (element: Element): Control['point'] => {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    const { left, top, width, height } = element.getBoundingClientRect();
    const point = { x: left + width / 2, y: top + height / 2 };
    const event = new MouseEvent('click', { bubbles: true, cancelable: true, composed: true });
    if (click) setTimeout(() => element.dispatchEvent(event));
    return element.contains((element.getRootNode() as Document).elementFromPoint(point.x, point.y)) ? point : null;
  };
  return elements.slice(0, 2000).map((element, index) => {
    const isMenu = element.matches('summary, [role=menu], [aria-haspopup]');
    // Name a menu by its visible text, since its `textContent` may include its hidden items.
    const name = (isMenu && !element.ariaLabel && dom.textOf(element, 'shownAs')) || dom.nameOf(element);
    const icon = element.querySelector('svg, i')?.getAttribute('class');
    const attributes = ['id', 'name', 'formaction', 'href', 'data-action', 'data-url', 'data-testid'].map((one) =>
      element.getAttribute(one),
    );
    const classes = [...element.classList].filter((one) => !one.includes(':'));
    const action =
      element.matches('[type=submit], button:not([type])') &&
      (element as HTMLButtonElement).form?.getAttribute('action');
    const title = dom.around(element, 'section, form, fieldset')?.querySelector('h2, h3, h4, legend')?.textContent;
    // Skip an id with a digit, since it may be generated and differ on the next load.
    const marks = [
      /\d/.test(element.id) ? '' : element.id,
      element.getAttribute('onclick')?.replace(/\d+/g, ''),
      title,
    ];
    return {
      kind: element.role === 'tab' ? 'tab' : isMenu ? 'menu' : 'button',
      name: (name || element.id || icon || classes[0] || '').slice(0, 200),
      hints: [...attributes, ...classes, icon, action].filter(Boolean).join('/'),
      mark: dom.around(element, 'tr, li, article') ? '' : marks.join(' '),
      isInLayout: dom.isIn(element, 'layout') && !dom.isIn(element, 'main'),
      isLink: element.matches('a[href]:not([href^="#"], [href^="javascript:"])'),
      isExpander: element.matches('summary, [aria-expanded]:not([aria-haspopup])'),
      ...(aimAt === 'each' && index < 100 && { onlyShows: onlyShows(element) }),
      ...(index === aimAt && { onlyShows: onlyShows(element), point: aim(element) }),
    };
  });
}
readControls.uses = [onlyShows];

/** Runs inside the page. Reads the controls with `onlyShows` set for the first hundred, which scrolls to each. */
export function readJudgedControls(dom: Dom): Control[] {
  return readControls(dom, 'each');
}
readJudgedControls.uses = [readControls];
