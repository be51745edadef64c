// A plain page needs nothing but its HTML and files. Only rendering can show that, but pages with the same parts are alike.

const PICTURE_FILE = /^\/.*\.(png|jpe?g|gif|svg|webp|avif)$/i;

/** What a page's HTML says of its behaviour. */
export interface Outline {
  /** The URLs of its scripts, stylesheets and picture files. */
  files: string[];
  /** What may make it load more: scripts, frames, custom elements and attributes, and elements that a script can fill. */
  parts: Set<string>;
  /** Without links, the page is drawn by its scripts, and they choose what to load by the address. */
  hasLinks: boolean;
}

export function outlineOf(html: string, url: string): Outline {
  const outline: Outline = { files: [], parts: new Set(), hasLinks: false };
  const add = (part: string): void => void outline.parts.add(part.replace(/\w*\d\w*/g, '#'));
  const addFile = (address: string | null): void => {
    const file = URL.parse(address?.replaceAll('&amp;', '&') ?? 'about:', url);
    if (!file?.protocol.startsWith('http')) return;
    outline.files.push(file.href);
    outline.parts.add(file.pathname);
  };
  let script = '';
  new HTMLRewriter()
    .on('*', {
      element({ tagName, attributes }) {
        if (/-|^(iframe|frame|object|embed)$/.test(tagName)) add(tagName);
        for (const [name, value] of attributes) {
          if (/^(?!aria-).*[-:@]|^onload$/.test(name)) add(`[${name}]`);
          if (name === 'id' && tagName === 'div') add(`#${value}`);
          outline.hasLinks ||= name === 'href' && tagName === 'a';
        }
      },
    })
    .on('link[rel=stylesheet], link[rel=modulepreload]', { element: (link) => addFile(link.getAttribute('href')) })
    .on('img[src]', {
      element(image) {
        const file = URL.parse(image.getAttribute('src')?.replaceAll('&amp;', '&') ?? '', url);
        // Any other address may do more than send a picture.
        if (file && PICTURE_FILE.test(file.pathname)) outline.files.push(file.href);
      },
    })
    .on('script', {
      element: (element) => addFile(element.getAttribute('src')),
      text({ text, lastInTextNode }) {
        script += text;
        if (!lastInTextNode) return;
        for (const [, call = ''] of script.matchAll(/([\w$]+)\(/g)) add(`${call}()`);
        for (const [, module] of script.matchAll(/\b(?:import|from)\s*["']([^"'\s]+)["']/g)) add(`import ${module}`);
        script = '';
      },
    })
    .transform(html);
  return outline;
}

/** Learns from rendered pages which other pages are plain. */
export class PlainPages {
  readonly #plainParts = new Set<string>();
  /** The parts of each page that loaded more. */
  readonly #loading: Set<string>[] = [];

  learn({ parts }: Outline, { loadsMore }: { loadsMore: boolean }): void {
    if (loadsMore) this.#loading.push(parts);
    else for (const part of parts) this.#plainParts.add(part);
  }

  has({ parts, hasLinks }: Outline): boolean {
    return hasLinks && parts.isSubsetOf(this.#plainParts) && !this.#loading.some((all) => all.isSubsetOf(parts));
  }
}
