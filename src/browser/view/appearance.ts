// Runs inside the page. Reads the facts that need computed styles and element positions.

import { isCoveredByEmptyLayer, isCoveredByMenu } from './covered.ts';
import type { Dom } from './dom.ts';
import { readLoadingSigns } from './loading.ts';
import type { Appearance } from './page-model.ts';

export function readAppearance(dom: Dom): Appearance {
  const MARKED_MISSING = `[class*=not-found i], [class*=notfound i], [id*=not-found i], [id*=notfound i],
    [class*=error-404], [class*=error404], [class*=page-404]`;
  const contentHas = (selector: string): boolean =>
    dom.all(selector).some((element) => !dom.isIn(element, 'layout') && dom.isShown(element));
  const images = dom.shown('img') as HTMLImageElement[];
  return {
    hasObjects: dom.text().objects.length > 0,
    hasEmptyContentArea: hasEmptyContentArea(dom),
    hasEmptyIframe: (dom.shown('iframe[src]') as HTMLIFrameElement[]).some(isLargeAndEmpty),
    hasUnloadedImages: images.some(({ naturalWidth, dataset }) => naturalWidth === 0 || dataset.src),
    styles: stateOfStyles(dom),
    coveredBy: isCoveredByEmptyLayer(dom) ? 'empty layer' : isCoveredByMenu(dom) ? 'menu' : undefined,
    ...readLoadingSigns(dom),
    looksLikeWriting: contentHas('time, relative-time, textarea, code, article p ~ p, [class*=markdown], .comment'),
    hasParagraphs: contentHas('article p ~ p, p ~ p ~ p, .comment'),
    isMarkedMissing:
      document.querySelector('meta[name=robots][content*=noindex]') !== null || dom.shown(MARKED_MISSING).length > 0,
  };
}
readAppearance.uses = [
  ...[hasEmptyContentArea, isLargeAndEmpty, stateOfStyles],
  ...[isCoveredByEmptyLayer, isCoveredByMenu, readLoadingSigns],
];

function hasEmptyContentArea(dom: Dom): boolean {
  const { lines, objects } = dom.text();
  const isContent = (element: Element): boolean => !dom.isIn(element, 'layout');
  const contentLines = lines.filter(({ block }) => isContent(block));
  const things = [...lines.map(({ block }) => block), ...objects, ...dom.shown('iframe')];
  const mains = dom.all('main, [role=main]');
  const [main, secondMain] = mains.length === 1 ? mains : mains.filter(dom.isShown);
  if (lines.length === 0) return false;
  if (main && !secondMain) {
    if (things.some((thing) => dom.isIn(thing, 'main', 'dialog', 'alert'))) return false;
    const hasPicture = [main, ...main.children].some((one) => getComputedStyle(one).backgroundImage.includes('url('));
    return !hasPicture && contentLines.map(({ text }) => text).join('').length < 200;
  }
  if (things.some(isContent)) return false;

  // A page with only a menu is fine, unless it has an empty content container, or a nav and footer but no `h1`.
  const isEmptySlot = (element: Element): boolean =>
    isContent(element) &&
    /content|main|app|root|page|view|container|outlet/i.test(`${element.id} ${element.className}`) &&
    dom.textOf(element) === '';
  const shows = (tag: string): boolean => dom.shown(tag).length > 0;
  return dom.all('div, section, article').some(isEmptySlot) || (shows('nav') && shows('footer') && !shows('h1'));
}

/** Whether a large iframe has loaded and shows nothing. False for a cross-origin frame, which cannot be read. */
function isLargeAndEmpty({ contentDocument: inner, clientWidth, clientHeight }: HTMLIFrameElement): boolean {
  const isLoaded =
    inner?.URL.startsWith('http') && inner.readyState === 'complete' && inner.contentType === 'text/html';
  if (!isLoaded || clientWidth < 200 || clientHeight < 100) return false;
  return (
    !inner?.body?.innerText.trim() && !inner?.querySelector('body :not(div, span, script, style), [contenteditable]')
  );
}

function stateOfStyles(dom: Dom): Appearance['styles'] {
  const { fontFamily, marginLeft } = getComputedStyle(document.body ?? document.documentElement);
  const hasDefaultLook = marginLeft === '8px' && /^"?(Times( New Roman)?|serif)"?$/.test(fontFamily);
  if (!hasDefaultLook) return document.styleSheets.length > 0 ? 'applied' : 'none';

  const links = [...document.querySelectorAll<HTMLLinkElement>('link[rel=stylesheet][href]')];
  // Another site's stylesheet cannot be read, and its outage is not the app's fault.
  if (links.some(({ href }) => URL.parse(href)?.origin !== location.origin)) return 'none';
  const rules = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].map(({ cssText }) => cssText);
    } catch {
      // The stylesheet's request failed.
      return [];
    }
  });
  const styledClasses = new Set(rules.join(' ').match(/(?<=\.)[\w-]+/g));
  const classes = [...new Set(dom.shown('[class]').flatMap(({ classList }) => [...classList]))];
  const hasEmptyStylesheets = links.length > 0 && rules.length === 0 && classes.length > 0;
  const areFewStyled =
    classes.length >= 10 && classes.filter((name) => styledClasses.has(name)).length < classes.length / 6;
  return hasEmptyStylesheets || areFewStyled ? 'lost' : 'none';
}
