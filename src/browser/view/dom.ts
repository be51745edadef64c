// The files of this folder read what a page shows. Their functions run inside the page, and share only a `Dom`.

import type { Tab } from '../page/tab.ts';

/** The visible text of one block. */
export interface Line {
  block: Element;
  text: string;
  /** The elements that hold its pieces. */
  holders: Element[];
}

export interface Dom {
  /** The matches that a person can see, in open shadow roots too. */
  shown(selector: string): Element[];
  isShown(element: Element): boolean;
  /** `closest`, across shadow roots. It leaves out `body`, whose classes describe the whole page. */
  around(element: Element, selector: string): Element | undefined;
  lines(): Line[];
  textOf(element: Element): string;
  /** Its ARIA label, or an empty text. */
  labelOf(element: Element): string;
  /** What a screen reader would call a control, roughly. */
  nameOf(element: Element): string;
  /** Whether it is in what all pages share: the header, menus and footer. */
  isInLayout(element: Element): boolean;
  /** Whether it is in what people wrote, such as a comment or a manual. */
  isInWriting(element: Element): boolean;
  /** Whether it has the browser's default font and margin. */
  isUnstyled(): boolean;
}

type InPage = (dom: Dom, ...args: never[]) => unknown;
/** `uses` lists the other functions that a reader calls, which are sent along. */
type Readers = Record<string, InPage & { uses?: ((...args: never[]) => unknown)[] }>;
type Readings<Of extends Readers> = { [Name in keyof Of]: Awaited<ReturnType<Of[Name]>> };

/** Runs several readers in one call. Each gets the `Dom`, and then `args`, which must be JSON. */
export function readPage<Of extends Readers>(
  tab: Pick<Tab, 'evaluate'>,
  readers: Of,
  ...args: unknown[]
): Promise<Readings<Of>> {
  const calls = Object.entries(readers).map(([name, read]) => `${name}: await (${read})(dom, ...args)`);
  const helpers = Object.values(readers)
    .flatMap(({ uses = [] }) => uses)
    .join('\n');
  return tab.evaluate(
    `(async (dom, args) => { ${helpers}; return { ${calls} } })((${createDom})(), ${JSON.stringify(args)})`,
  );
}

function createDom(): Dom {
  const MAX_TEXTS = 20_000;
  const MAIN = 'main, [role=main]';
  const LAYOUT = `nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary],
    #header, #footer, #navbar, #sidebar, .navbar, .sidebar, .topbar, .footer, .breadcrumb, .breadcrumbs`;
  // The form in which to write a comment is not writing.
  const WRITING = `blockquote, q, samp, kbd, code, [contenteditable], .markup, .prose, .rst-content, .admonition,
    .monaco-editor, .CodeMirror, .cm-editor, :is([class*=markdown], .comment):not(form, textarea, :has(textarea))`;

  const parentOf = (node: Node): Element | undefined =>
    node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
  const around: Dom['around'] = (element, selector) => {
    const found = element.closest(selector);
    if (found) return found === document.body || found === document.documentElement ? undefined : found;
    const { host } = element.getRootNode() as ShadowRoot;
    return host instanceof Element ? around(host, selector) : undefined;
  };

  const roots: (Element | ShadowRoot)[] = document.body ? [document.body] : [];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot && element.localName !== 'nextjs-portal') roots.push(element.shadowRoot);
    }
  }
  const isCollapsed = (box: Element): boolean =>
    box.clientHeight * box.clientWidth === 0 &&
    box.scrollHeight * box.scrollWidth > 0 &&
    box instanceof HTMLElement &&
    getComputedStyle(box).overflow !== 'visible';
  const clipped = new Map<Element, boolean>();
  // What is out of the flow may stand outside a collapsed box.
  const isClipped = (element: Element): boolean => {
    const parent = parentOf(element);
    if (!parent || parent === document.body || element === document.body) return false;
    if (!clipped.has(parent)) clipped.set(parent, isCollapsed(parent) || isClipped(parent));
    return clipped.get(parent) === true && !/fixed|absolute/.test(getComputedStyle(element).position);
  };
  const isShown: Dom['isShown'] = (element) => {
    if (element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return !isClipped(element);
    const parent = getComputedStyle(element).display === 'contents' && parentOf(element);
    return parent ? isShown(parent) : false;
  };
  const blockOf = (element: Element): Element => {
    const parent = /^(inline|contents)$/.test(getComputedStyle(element).display) && parentOf(element);
    return parent ? blockOf(parent) : element;
  };

  let lines: Line[] | undefined;
  const readLines = (): Line[] => {
    const found: Line[] = [];
    let count = 0;
    for (const root of roots) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node && count < MAX_TEXTS; node = walker.nextNode()) {
        const [holder, text, last] = [parentOf(node), node.nodeValue ?? '', found.at(-1)];
        if (last && !text.trim()) last.text += ' ';
        if (!holder || !text.trim() || !isShown(holder)) continue;
        count++;
        const block = blockOf(holder);
        if (last?.block === block && node.previousSibling?.nodeName !== 'BR') {
          last.text += text;
          last.holders.push(holder);
        } else found.push({ block, text, holders: [holder] });
      }
    }
    for (const line of found) line.text = line.text.replace(/\s+/g, ' ').trim();
    return found;
  };

  const textOf: Dom['textOf'] = (element) =>
    ((element as HTMLElement).innerText ?? element.textContent).replace(/\s+/g, ' ').trim();
  const labelOf: Dom['labelOf'] = (element) => {
    const labelledBy = document.getElementById(element.getAttribute('aria-labelledby') ?? '');
    return (element.getAttribute('aria-label') || labelledBy?.textContent)?.trim() ?? '';
  };

  return {
    shown: (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter(isShown),
    isShown,
    around,
    lines: () => (lines ??= readLines()),
    textOf,
    labelOf,
    nameOf(element) {
      const field = element as HTMLInputElement;
      const isField = element.matches('input:not([type=submit], [type=button], [type=reset]), select, textarea');
      const label = [...(field.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(element));
      // A restyling must not rename it.
      const text = getComputedStyle(element).textTransform === 'none' ? textOf(element) : '';
      const names = isField
        ? [label.map((node) => node.textContent).join(''), field.placeholder, field.name]
        : [
            text,
            element.textContent,
            element.localName === 'input' ? field.value : '',
            element.querySelector('img')?.alt,
          ];
      const name = [labelOf(element), ...names, element.getAttribute('title')].find((one) => one?.trim()) ?? '';
      return name.replace(/\s+/g, ' ').trim();
    },
    isInLayout(element) {
      const layout = around(element, LAYOUT);
      if (!layout || layout.querySelector(MAIN)) return false;
      return layout.matches('nav, [role=navigation]') || !around(layout, `${MAIN}, article, section`);
    },
    isInWriting: (element) => around(element, WRITING) !== undefined,
    isUnstyled() {
      const { fontFamily, marginLeft } = getComputedStyle(document.body ?? document.documentElement);
      return marginLeft === '8px' && /^"?(Times( New Roman)?|serif)"?$/.test(fontFamily);
    },
  };
}
