// Runs inside the page. Creates the shared DOM helpers, which define visibility, page regions and element names.

import { plainText } from '../../system/plain-text.ts';
import type { Dom, VisibleText } from './dom.ts';
import type { Region } from './page-model.ts';
import { findVisibleText } from './text.ts';

export function createDom(): Dom {
  const MAIN = 'main, [role=main]';
  const REGIONS: Partial<Record<Region, string>> = {
    main: MAIN,
    layout: `nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary],
      #header, #footer, #navbar, #sidebar, .navbar, .sidebar, .topbar, .footer, .breadcrumb, .breadcrumbs`,
    menuItem: ':is([class*=menu i], [class*=nav i], [class*=tabs i], [role=menu]) :is(a[href], summary)',
    dialog: 'dialog, [role$=dialog]',
    alert: '[role=alert], [role=alertdialog]',
    transient: `dialog, [role$=dialog], [role=alert], [role=status], [role=tooltip], [class*=toast], [class*=cookie i],
      [id*=cookie i], [class*=consent i], [id*=consent i], .pager, .flash, .messagelist, .alert,
      :is([class*=pagina i], [aria-label*=pagina i]):not(table, :has(table))`,
    heading: 'h1, h2, h3, h4, [role=heading]',
    item: 'li, td, th, dt, dd, label, [role=row], [role=listitem]',
    link: 'a[href]',
    button: 'button, summary',
    form: 'form',
    field: 'input, select',
    // User-written or quoted text. The form for typing a new comment is excluded.
    writing: `blockquote, q, samp, kbd, code, [contenteditable], .markup, .prose, .rst-content, .admonition,
      .monaco-editor, .CodeMirror, .cm-editor, :is([class*=markdown], .comment):not(form, textarea, :has(textarea))`,
    prose: '[class*=markdown], .markup, .prose, .rst-content',
    code: 'pre, code, mark, var',
    frame: 'iframe, frame',
  };

  const memoized = <Value>(compute: (element: Element) => Value): ((element: Element) => Value) => {
    const known = new Map<Element, Value>();
    return (element) => {
      let value = known.get(element);
      if (value === undefined) {
        value = compute(element);
        known.set(element, value);
      }
      return value;
    };
  };
  const roots: (Element | ShadowRoot)[] = document.body ? [document.body] : [];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot && element.localName !== 'nextjs-portal') roots.push(element.shadowRoot);
    }
  }
  const all: Dom['all'] = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const parentOf: Dom['parentOf'] = (element) =>
    element.assignedSlot ??
    element.parentElement ??
    (element.parentNode as ShadowRoot | null)?.host ??
    ((element.ownerDocument !== document && element.ownerDocument.defaultView?.frameElement) || undefined);
  const around: Dom['around'] = (element, selector) => {
    const found = element.closest(selector);
    if (found) return found === document.body || found === document.documentElement ? undefined : found;
    const { host } = element.getRootNode() as ShadowRoot;
    return host instanceof Element ? around(host, selector) : undefined;
  };

  const isCollapsed = (box: Element): boolean =>
    box.clientHeight * box.clientWidth === 0 &&
    box.localName !== 'body' &&
    box.scrollHeight * box.scrollWidth > 0 &&
    !(box instanceof SVGElement) &&
    getComputedStyle(box).overflow !== 'visible';
  const clipsItsContent = memoized((box): boolean => isCollapsed(box) || isClipped(box));
  // Whether a zero-size ancestor clips the element. Fixed and absolute elements may be drawn outside that ancestor.
  const isClipped = (element: Element): boolean => {
    const parent = element.localName !== 'body' && parentOf(element);
    return Boolean(parent && clipsItsContent(parent)) && !/fixed|absolute/.test(getComputedStyle(element).position);
  };
  const isShown: Dom['isShown'] = memoized((element) => {
    if (element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return !isClipped(element);
    const parent = getComputedStyle(element).display === 'contents' && parentOf(element);
    return parent ? isShown(parent) : false;
  });
  const isFolded: Dom['isFolded'] = (element) => {
    const details = element.parentElement?.closest('details:not([open])');
    return Boolean(details && !isShown(element) && (isShown(details) || isFolded(details)));
  };

  // Neither a wrapper around the main content nor an article's own header counts as the site's shared layout.
  const isLayout = (element: Element): boolean =>
    !element.querySelector(MAIN) &&
    (element.matches('nav, [role=navigation]') || !around(element, `${MAIN}, article, section`));
  const ownRegions = new Map<Element, Region[]>();
  for (const [region, selector] of Object.entries(REGIONS) as [Region, string][]) {
    for (const element of all(selector)) {
      if (region !== 'layout' || isLayout(element))
        ownRegions.set(element, (ownRegions.get(element) ?? []).concat(region));
    }
  }
  const regionsOf: Dom['regionsOf'] = memoized((element) => {
    const parent = parentOf(element);
    const inherited = parent ? regionsOf(parent) : [];
    const own = ownRegions.get(element);
    return own ? inherited.concat(own.filter((region) => !inherited.includes(region))) : inherited;
  });

  let visibleText: VisibleText | undefined;
  const labelOf: Dom['labelOf'] = (element) => {
    const labelledBy = document.getElementById(element.getAttribute('aria-labelledby') ?? '');
    return plainText(element.getAttribute('aria-label') || labelledBy?.textContent || '');
  };
  const namesOfField = (field: HTMLInputElement): string[] => {
    const label = [...(field.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(field));
    return [label.map((node) => node.textContent).join(''), field.placeholder, field.name];
  };
  const dom: Dom = {
    ...{ all, isShown, isFolded, parentOf, around, regionsOf, labelOf },
    showsContent: (element) =>
      isShown(element) && !isCollapsed(element) && (element.localName !== 'details' || element.hasAttribute('open')),
    shown: (selector) => all(selector).filter(isShown),
    isIn: (element, ...regions) => regions.some((region) => regionsOf(element).includes(region)),
    text: () => (visibleText ??= findVisibleText(dom)),
    textOf(element, spelling = 'text') {
      const pieces = dom.text().piecesIn(element);
      return plainText(pieces.map((piece) => piece[spelling]).join(''));
    },
    nameOf(element) {
      const isField = element.matches('input:not([type=submit], [type=button], [type=reset]), select, textarea');
      const value = element.localName === 'input' ? element.getAttribute('value') : '';
      const names = isField
        ? namesOfField(element as HTMLInputElement)
        : [dom.textOf(element), element.textContent, value, element.querySelector('img')?.alt];
      return plainText([labelOf(element), ...names, element.getAttribute('title')].find((name) => name?.trim()) ?? '');
    },
  };
  return dom;
}
createDom.uses = [plainText, findVisibleText];
