import type { Dom } from './dom.ts';

/** Runs inside the page. What shows that the page is still loading, if anything does. */
export function readLoading(dom: Dom): string | undefined {
  const SAYS_SO =
    /^(loading|please wait|fetching|connecting|initiali[sz]ing|just a moment|wird geladen|l[äa]dt|laden|chargement|cargando|carregando|caricamento|ładowanie|загрузка|加载中|正在加载|読み込み中|로딩 중)(( [\p{L}-]+){0,3} ?(\.{2,}|…)|\.?)$/iu;
  const NAMED_SO = /spinner|(^|[\s_-])(spin|loader|loading|skeleton|shimmer)($|[\s_-])|[a-z](Loader|Skeleton)/;
  const isInView = (element: Element): boolean => {
    const { top, bottom, right, width, height } = element.getBoundingClientRect();
    return width > 7 && height > 3 && bottom > 0 && right > 0 && top < innerHeight;
  };
  // A running job has a spinner in its row, and a manual may show one.
  const counts = (element: Element): boolean =>
    isInView(element) &&
    !dom.isInLayout(element) &&
    !dom.isInWriting(element) &&
    !dom.around(element, 'a[href], button, label, pre');
  const isInFilledRow = (element: Element): boolean => {
    const row = dom.around(element, 'tr, li, dd, [role=row]');
    return row !== undefined && (row.matches('li, dd') || dom.textOf(row) !== dom.textOf(element));
  };

  const said = dom.lines().find(({ block, text }) => {
    const isBareWord = !/[.…]$/.test(text) && dom.around(block, 'h1, h2, h3, h4, th, dt, li, td');
    return text.length < 50 && SAYS_SO.test(text) && !isBareWord && counts(block) && !isInFilledRow(block);
  });
  if (said) return `"${said.text}"`;

  const turning = document.getAnimations().flatMap(({ effect, playState }) => {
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
  // A search field's icon may be named for the spinner that it can turn into.
  const isIconOfField = (element: Element): boolean =>
    element.clientWidth < 60 && element.matches('input + *, :has(+ input)');
  const marked = dom
    .shown(`[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]),
    [class*=spin i], [class*=load i], [class*=skeleton i], [class*=shimmer i], [id*=spinner i], [id*=loader i], [id*=loading i]`)
    .filter(
      (one) =>
        one.matches('[aria-busy=true], [role=progressbar], progress') ||
        NAMED_SO.test(`${one.getAttribute('class')} ${one.id}`),
    )
    .filter(
      (one) =>
        (isDrawn(one) && !isIconOfField(one)) || turning.some((target) => one.contains(target) && dom.isShown(target)),
    );
  const hasTextBeside = (element: Element): boolean => {
    const box = element.getBoundingClientRect();
    const middle = box.top + box.height / 2;
    return dom.lines().some(({ block, text }) => {
      if (element.contains(block)) return !SAYS_SO.test(text);
      if (box.width > 100 || !element.parentElement?.parentElement?.contains(block)) return false;
      const { top, bottom, left, right } = block.getBoundingClientRect();
      return bottom - top < 100 && top < middle && bottom > middle && left < box.right + 40 && right > box.left - 40;
    });
  };
  // A skeleton that is not called one. A pulsing dot is narrower, and a decoration is out of the flow.
  const isPulsingBar = (element: Element): boolean =>
    /pulse|placeholder/.test(element.getAttribute('class') ?? '') &&
    element.clientWidth > 100 &&
    !element.textContent.trim() &&
    !element.matches('svg, img, :has(img)') &&
    getComputedStyle(element).position === 'static' &&
    isDrawn(element);
  const unmarked = turning.filter((one) => dom.isShown(one) && (isRing(one) || isPulsingBar(one)));
  const candidates = [...marked, ...unmarked].slice(0, 50);
  const isAlone = (one: Element): boolean => counts(one) && !isInFilledRow(one) && !hasTextBeside(one);
  return candidates.some(
    (one) => isAlone(one) && !one.matches('img[loading]') && !one.querySelector('img[loading], input, canvas, iframe'),
  )
    ? 'a loading indicator'
    : undefined;
}
