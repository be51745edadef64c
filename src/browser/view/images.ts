import type { Dom } from './dom.ts';

/**
 * Runs inside the page. Returns the URLs of the broken images. Lazy images are loaded for this check, and an image that
 * is only slow does not count.
 */
export async function readBrokenImages(dom: Dom): Promise<string[]> {
  const isWorthChecking = (image: HTMLImageElement): boolean => !/^[01]$/.test(image.getAttribute('width') ?? '');
  const images = (dom.shown('img') as HTMLImageElement[]).filter(isWorthChecking);
  const broken = new Set<string>();
  const check = async (shown: HTMLImageElement): Promise<void> => {
    // Lazy-loading scripts keep the image's URL, or a URL template, in `data-src`.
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
