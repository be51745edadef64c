import { printable } from '../../results/wording.ts';

export type Child = Node | string | number | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** An element such as `h('p.muted', {}, 'text')`. Strings only ever become text nodes. */
export function h(selector: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [tag = 'div', ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(' ');
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : `${value}`);
  }
  fill(element, children);
  return element;
}

/** Replaces an element's content. What had the focus gets it back, if something with its `data-key` is there again. */
export function fill(element: HTMLElement, content: Child): void {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  element.replaceChildren(...nodesOf(content));
  if (focused)
    element.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

/** A part of the page that is drawn again only when what it shows has changed. */
export function region<Input>(draw: (input: Input) => Child): { element: HTMLElement; show(input: Input): void } {
  const element = h('div.region');
  let shown: string | undefined;
  return {
    element,
    show(input) {
      const signature = JSON.stringify([input]);
      if (signature !== shown) fill(element, draw(input));
      shown = signature;
    },
  };
}

const opened = new Map<string, boolean>();

/** A disclosure whose body is built when it opens, and which stays open when it is drawn again. */
export function disclosure(key: string, summary: Child, body: () => Child, isOpen = false): HTMLElement {
  const content = h('div.body');
  const open = opened.get(key) ?? isOpen;
  const details = h('details', { open }, h('summary', { 'data-key': key }, summary), content) as HTMLDetailsElement;
  if (open) fill(content, body());
  details.addEventListener('toggle', () => {
    opened.set(key, details.open);
    if (details.open && !content.hasChildNodes()) fill(content, body());
  });
  return details;
}

/** A long list, a page at a time. */
export function paged<Item>(key: string, items: Item[], size: number, draw: (item: Item) => Child): HTMLElement {
  const list = h('div.list');
  const show = (count: number): void => {
    shownCounts.set(key, count);
    const left = items.length - count;
    const more = h(
      'button.more',
      { 'data-key': `more ${key}`, onclick: () => show(count + 5 * size) },
      `Show more (${left.toLocaleString()} left)`,
    );
    fill(list, [items.slice(0, count).map(draw), left > 0 && more]);
  };
  show(shownCounts.get(key) ?? size);
  return list;
}

const shownCounts = new Map<string, number>();

export function section(title: string, count: number | undefined, ...content: Child[]): HTMLElement {
  return h(
    'section',
    {},
    h('h2', {}, title, count !== undefined && [' ', h('span.count', {}, count.toLocaleString())]),
    content,
  );
}

export function badge(tone: string, text: string): HTMLElement {
  return h(`span.badge.${tone}`, {}, text);
}

export function table(head: string[], rows: Child[][]): HTMLElement {
  const line = (cells: Child[]): HTMLElement =>
    h(
      'tr',
      {},
      cells.map((cell, index) => (index === 0 ? h('th', { scope: 'row' }, cell) : h('td', {}, cell))),
    );
  return h(
    'table',
    {},
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        head.map((title) => h('th', { scope: 'col' }, title)),
      ),
    ),
    h('tbody', {}, rows.map(line)),
  );
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
  });
}

function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === undefined) return [];
  return [child instanceof Node ? child : printable(`${child}`)];
}
