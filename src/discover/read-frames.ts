import type { Frame, Page } from 'playwright-core';
import { type Dom, readPage } from '../browser/view/dom.ts';
import { readLinks } from '../browser/view/links.ts';
import { findLists } from '../browser/view/lists.ts';
import { readParts } from '../browser/view/parts.ts';
import type { Link } from '../config/hazards.ts';
import { type Reading, type Screen, screenFrom } from './screen.ts';

const MOST_FRAMES = 20;

/** The links and the screen of a page, with those of its own frames. */
export async function readFrames(page: Page): Promise<{ isHtml: boolean; links: Link[]; screen: Screen }> {
  const read = async (frame: Frame) => {
    const tab = { evaluate: <Value>(source: string) => frame.evaluate<Value>(source) };
    const [readings, links] = await Promise.all([
      readPage(tab, { readParts, readText, isHtml }, []),
      frame.evaluate(readLinks, null),
    ]);
    return { ...readings, links };
  };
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
    isHtml: main.isHtml,
    links: frames.flatMap((frame) => frame.links),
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
function isHtml(): boolean {
  return document.contentType.includes('html');
}
