// Each of these runs inside the page.

import type { Dom } from './dom.ts';

/** What shows that the page is still loading, if anything does. */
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

/** Whether an empty layer lies over the whole page. A dialog's backdrop does too, but the dialog can be reached. */
export function readIsCovered(dom: Dom): boolean {
  // Another site's frame cannot be read, and so may show something.
  const isFilled = (one: Element): boolean =>
    !(one instanceof HTMLIFrameElement) || one.contentDocument?.body?.innerHTML.trim() !== '';
  const things = [
    ...dom.lines().flatMap(({ holders }) => holders),
    ...dom.shown('button, input, iframe').filter(isFilled),
  ];
  const [modal] = dom.shown('dialog:modal');
  if (modal) return ![...things, ...dom.shown('img, video, canvas, svg')].some((thing) => dom.around(thing, 'dialog'));

  const coversAll = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return (
      /fixed|absolute/.test(getComputedStyle(element).position) &&
      width >= innerWidth * 0.95 &&
      height >= innerHeight * 0.9
    );
  };
  // An empty dialog may lie on its backdrop.
  const atCentre = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const layers = atCentre.slice(0, atCentre.findIndex(coversAll) + 1);
  const cover = layers.at(-1);
  const showsMedia = (one: Element): boolean =>
    [one, ...one.querySelectorAll('canvas, video, iframe')].some(
      (part) => part.matches('canvas, video, iframe, img') && isFilled(part),
    );
  if (!cover || layers.some(showsMedia)) return false;

  const hits = things.slice(0, 2000).flatMap((thing) => {
    const { left, top, width, height } = thing.getBoundingClientRect();
    const hit = width > 2 && height > 2 && document.elementFromPoint(left + width / 2, top + height / 2);
    return hit
      ? [{ thing, isCovered: layers.some((one) => one.contains(hit) && !one.contains(thing) && !thing.contains(one)) }]
      : [];
  });
  const isReachable = ({ thing, isCovered }: (typeof hits)[number]): boolean =>
    !isCovered && !thing.contains(cover) && (cover.contains(thing) || !dom.isInLayout(thing));
  const isOnCover = things.some(
    (thing) => layers.some((one) => one.contains(thing)) || dom.around(thing, 'dialog, [role$=dialog]'),
  );
  return !isOnCover && hits.some(({ isCovered }) => isCovered) && !hits.some(isReachable);
}

/** Whether a menu lies over all of the main content that is in view. */
export function readIsBehindMenu(dom: Dom): boolean {
  const menuAt = (x: number, y: number): Element | undefined => {
    const hit = document.elementFromPoint(x, y);
    const menu = hit ? dom.around(hit, 'nav, [role=navigation]') : undefined;
    return menu?.querySelector('main, [role=main]') ? undefined : menu;
  };
  if (!menuAt(innerWidth / 2, innerHeight / 2)) return false;
  const inView = dom
    .lines()
    .filter(({ block }) => !dom.isInLayout(block))
    .map(({ block }) => block.getBoundingClientRect())
    .map(({ left, top, width, height }) => ({ x: left + width / 2, y: top + height / 2 }))
    .filter(({ x, y }) => x > 0 && y > 0 && x < innerWidth && y < innerHeight);
  return inView.length >= 3 && inView.every(({ x, y }) => menuAt(x, y));
}

/** Whether the page was written for a stylesheet, and has the browser's default look. */
export function readHasLostStyles(dom: Dom): boolean {
  if (!dom.isUnstyled()) return false;
  const links = [...document.querySelectorAll<HTMLLinkElement>('link[rel=stylesheet][href]')];
  // Another site's stylesheet cannot be read, and its outage is not the app's fault.
  if (links.some(({ href }) => URL.parse(href)?.origin !== location.origin)) return false;
  const rules = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].map(({ cssText }) => cssText);
    } catch {
      // Its request failed.
      return [];
    }
  });
  const styled = new Set(rules.join(' ').match(/(?<=\.)[\w-]+/g));
  const classes = new Set(dom.shown('[class]').flatMap(({ classList }) => [...classList]));
  const isLinkedInVain = links.length > 0 && rules.length === 0 && classes.size > 0;
  return (
    isLinkedInVain || (classes.size >= 10 && [...classes].filter((name) => styled.has(name)).length < classes.size / 6)
  );
}

/** Whether a large frame of the app's own shows nothing. */
export function readHasEmptyIframe(dom: Dom): boolean {
  return (dom.shown('iframe[src]') as HTMLIFrameElement[]).some(
    ({ contentDocument: inner, clientWidth, clientHeight }) => {
      const isLoaded =
        inner?.URL.startsWith('http') && inner.readyState === 'complete' && inner.contentType === 'text/html';
      const isEmpty =
        !inner?.body?.innerText.trim() &&
        !inner?.querySelector('img, svg, canvas, video, iframe, embed, input, button, [contenteditable]');
      return (
        clientWidth >= 200 &&
        clientHeight >= 100 &&
        isLoaded &&
        isEmpty &&
        !inner?.body?.querySelector(':not(div, span, script, style)')
      );
    },
  );
}

export function readHasDoubtfulImages(dom: Dom): boolean {
  return (dom.shown('img') as HTMLImageElement[]).some(
    ({ naturalWidth, dataset }) => naturalWidth === 0 || dataset.src,
  );
}

/** The addresses of the images that cannot be shown. Lazy ones are loaded for this, and one that is only slow is not broken. */
export async function readBrokenImages(dom: Dom): Promise<string[]> {
  const isWorthChecking = (image: HTMLImageElement): boolean => !/^[01]$/.test(image.getAttribute('width') ?? '');
  const images = (dom.shown('img') as HTMLImageElement[]).filter(isWorthChecking);
  const broken = new Set<string>();
  const check = async (shown: HTMLImageElement): Promise<void> => {
    // A script that loads images lazily keeps the address here until then, or a template for it.
    const later = shown.dataset.src;
    const isWaiting = later && !later.includes('{') && !/^https?:/.test(shown.currentSrc);
    const image = isWaiting ? Object.assign(new Image(), { src: later }) : shown;
    if (!(image.getAttribute('src') || image.srcset) || (image.complete && image.naturalWidth > 0)) return;
    image.loading = 'eager';
    await image
      .decode()
      .catch(
        () =>
          image.complete && image.naturalWidth === 0 && dom.isShown(shown) && broken.add(image.currentSrc || image.src),
      );
  };
  await Promise.race([
    Promise.all(images.slice(0, 300).map(check)),
    new Promise((resolve) => setTimeout(resolve, 5000)),
  ]);
  return [...broken];
}
