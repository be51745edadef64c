// Finds stylesheets, frames and images that did not load. Each function runs inside the page.

import type { Dom } from './dom.ts';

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
