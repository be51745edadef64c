// Runs inside the page. Finds spinners, skeletons and short texts that may mean that the page is still loading.

import type { Dom } from './dom.ts';
import type { Appearance } from './page-model.ts';

export function readLoadingSigns(dom: Dom): Pick<Appearance, 'notices' | 'spinners'> {
  const MAX_SIGNS = 50;
  const { lines } = dom.text();
  const SPINNER_NAME = /spinner|(^|[\s_-])(spin|loader|loading|skeleton|shimmer)($|[\s_-])|[a-z](Loader|Skeleton)/;
  const isInView = (element: Element): boolean => {
    const { top, bottom, right, width, height } = element.getBoundingClientRect();
    return width > 7 && height > 3 && bottom > 0 && right > 0 && top < innerHeight;
  };
  const isInFilledRow = (element: Element): boolean => {
    const row = dom.around(element, 'tr, li, dd, [role=row]');
    return row !== undefined && (row.matches('li, dd') || dom.textOf(row) !== dom.textOf(element));
  };
  // Excludes spinners that do not mean the page is loading, such as one in a running job's row or in documentation.
  const standsAlone = (element: Element): boolean =>
    !dom.isIn(element, 'layout', 'writing', 'link', 'button', 'code') &&
    !dom.around(element, 'label') &&
    isInView(element) &&
    !isInFilledRow(element);

  // In a heading or a cell, "Loading" with no dots after it is a title or a status.
  const notices = lines
    .filter(({ block, text }) => text.length < 50 && (/[.…]$/.test(text) || !dom.isIn(block, 'heading', 'item')))
    .filter(({ block }) => standsAlone(block))
    .map(({ text }) => text);

  const animated = document.getAnimations().flatMap(({ effect, playState }) => {
    const isEndless = playState === 'running' && effect?.getTiming().iterations === Number.POSITIVE_INFINITY;
    return isEndless && effect instanceof KeyframeEffect && effect.target ? [effect.target] : [];
  });
  const isDrawn = (element: Element): boolean => {
    const { backgroundImage, backgroundColor, borderTopWidth } = getComputedStyle(element);
    const isPainted = backgroundImage !== 'none' || backgroundColor !== 'rgba(0, 0, 0, 0)' || borderTopWidth !== '0px';
    return (
      isPainted ||
      element.matches('svg, img, progress') ||
      [...element.children].some((child) => dom.isShown(child) && isDrawn(child))
    );
  };
  const isRing = (element: Element): boolean => {
    const { borderTopWidth, borderTopColor, borderBottomColor, borderRadius } = getComputedStyle(element);
    return borderTopWidth !== '0px' && borderRadius !== '0px' && borderTopColor !== borderBottomColor;
  };
  // A search field's icon may have a class such as `loader`, because it turns into a spinner during a search.
  const isIconOfField = (element: Element): boolean =>
    element.clientWidth < 60 && element.matches('input + *, :has(+ input)');
  const marked = dom
    .shown(`[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]),
    [class*=spin i], [class*=load i], [class*=skeleton i], [class*=shimmer i], [id*=spinner i], [id*=loader i], [id*=loading i]`)
    .filter(
      (one) =>
        one.matches('[aria-busy=true], [role=progressbar], progress') ||
        SPINNER_NAME.test(`${one.getAttribute('class')} ${one.id}`),
    )
    .filter(
      (one) =>
        (isDrawn(one) && !isIconOfField(one)) || animated.some((target) => one.contains(target) && dom.isShown(target)),
    );
  const hasTextBeside = (element: Element): boolean => {
    const box = element.getBoundingClientRect();
    const middle = box.top + box.height / 2;
    return lines.some(({ block }) => {
      if (box.width > 100 || element.contains(block) || !element.parentElement?.parentElement?.contains(block))
        return false;
      const { top, bottom, left, right } = block.getBoundingClientRect();
      return bottom - top < 100 && top < middle && bottom > middle && left < box.right + 40 && right > box.left - 40;
    });
  };
  // Detects a skeleton bar with no `skeleton` class. Narrow pulsing dots and positioned decorations are excluded.
  const isPulsingBar = (element: Element): boolean =>
    /pulse|placeholder/.test(element.getAttribute('class') ?? '') &&
    element.clientWidth > 100 &&
    !element.textContent.trim() &&
    !element.matches('svg, img, :has(img)') &&
    getComputedStyle(element).position === 'static' &&
    isDrawn(element);
  const unmarked = animated.filter((one) => dom.isShown(one) && (isRing(one) || isPulsingBar(one)));
  const holdsContent = (element: Element): boolean =>
    element.matches('img[loading], :has(img[loading], input, canvas, iframe)');
  const spinners = [...marked, ...unmarked]
    .slice(0, MAX_SIGNS)
    .filter((one) => standsAlone(one) && !hasTextBeside(one) && !holdsContent(one))
    .map((one) => lines.filter(({ block }) => one.contains(block)).slice(0, 5))
    .map((inside) => inside.map(({ text }) => text));
  return { notices, spinners };
}
