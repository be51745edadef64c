import type { Frame, Page } from 'playwright-core';
import { type Dom, readPage } from '../browser/view/dom.ts';
import { findLists } from '../browser/view/lists.ts';
import { readParts } from '../browser/view/parts.ts';
import type { Link } from '../config/hazards.ts';
import { type Reading, type Screen, screenFrom } from './screen.ts';

const MOST_FRAMES = 20;

/** The links and the screen of a page, with those of its own frames. */
export async function readFrames(
  page: Page,
  panelId: string,
): Promise<{ isHtml: boolean; links: Link[]; screen: Screen }> {
  const read = (frame: Frame) =>
    readPage({ evaluate: (source) => frame.evaluate(source) }, panelId, { readParts, readText, readLinks }, []);
  const { origin } = new URL(page.url());
  const isOwn = (frame: Frame): boolean =>
    frame.url().startsWith('about:') || URL.parse(frame.url())?.origin === origin;
  const inner = page.frames().filter((frame) => frame !== page.mainFrame() && frame.url() !== '' && isOwn(frame));
  const [main, ...others] = await Promise.all([
    read(page.mainFrame()),
    // A frame may go while it is read.
    ...inner.slice(0, MOST_FRAMES).map((frame) => read(frame).catch(() => undefined)),
  ]);
  const frames = [main, ...others.filter((frame) => frame !== undefined)];
  return {
    isHtml: main.readLinks.isHtml,
    links: frames.flatMap((frame) => frame.readLinks.links),
    screen: screenFrom(frames.map((frame) => ({ ...frame.readText, parts: frame.readParts.parts }))),
  };
}

// Runs inside the page.
function readText(dom: Dom): Omit<Reading, 'parts'> {
  const { isInRow } = findLists(dom, () => false);
  const MENU_ITEM = ':is([class*=menu i], [class*=nav i], [class*=tabs i], [role=menu]) :is(a[href], summary)';
  const own = dom
    .lines()
    .filter(({ block }) => !dom.isInLayout(block) && !block.closest(MENU_ITEM))
    .filter(({ block }) => dom.isInWriting(block) || !isInRow(block));
  const headings = dom.shown('h1');
  return {
    title: document.title,
    mainHeadings: headings.filter((heading) => headings.length < 3 || !isInRow(heading)).map(dom.textOf),
    lines: own.slice(0, 200).map(({ text }) => text.slice(0, 200)),
  };
}
readText.uses = [findLists];

// Runs inside the page.
function readLinks(): { isHtml: boolean; links: Link[] } {
  const OTHER_METHOD =
    '[data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), ' +
    '[hx-post], [hx-put], [hx-patch], [hx-delete]';
  const ACTS = `${OTHER_METHOD}, [data-confirm], [data-turbo-confirm], [hx-confirm], [onclick*="confirm("]`;
  const all = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((element) =>
      element.shadowRoot && element.localName !== 'nextjs-portal' ? all(element.shadowRoot) : [element],
    );
  const anchors = [...new Set([...document.links, ...all(document)])].filter(
    (element) => element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement,
  );
  const labelOf = (element: Element): string =>
    [
      element.textContent,
      ...['aria-label', 'title', 'alt'].map(
        (name) => element.getAttribute(name) ?? element.querySelector(`[${name}]`)?.getAttribute(name),
      ),
    ].join(' ');
  return {
    isHtml: document.contentType.includes('html'),
    links: anchors.slice(0, 20_000).map((anchor) => ({
      href: anchor.href,
      text: labelOf(anchor).replace(/\s+/g, ' ').trim().slice(0, 200),
      acts: anchor.matches(ACTS),
      sendsOtherMethod: anchor.matches(OTHER_METHOD),
      isInMenu: anchor.href !== location.href && anchor.matches(':is(nav, aside, [role=navigation]) *'),
      isHidden: !anchor.checkVisibility(),
      isDownload: anchor.hasAttribute('download'),
      onlyAsks: anchor.matches('html:has(link[href*="admin/css/base"]) .submit-row a.deletelink'),
    })),
  };
}
