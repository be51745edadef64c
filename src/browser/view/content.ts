import type { Dom, Line } from './dom.ts';

/** A line of the page's own content. */
export interface Statement {
  text: string;
  isHeading: boolean;
  /** It is in a row, a list or a label, where it is data rather than a message to the visitor. */
  isData: boolean;
  /** It is in a box that is marked as an alert, or styled as an error. */
  box?: 'alert' | 'error';
  isInWriting: boolean;
}

/** What a page says, apart from its layout and its links. */
export interface Content {
  url: string;
  title: string;
  /** The first `h1`, wherever it stands. */
  headline: string;
  /** The first ones, and any later heading or alert. */
  statements: Statement[];
  /** Of all its statements. */
  length: number;
  /** Of the whole page, with its layout. */
  lineCount: number;
  fields: number;
  asksForPassword: boolean;
  /** It has the marks of an article, a manual or a discussion. */
  isWriting: boolean;
  /** `noindex`, or a class or id such as `not-found`. */
  isMarkedMissing: boolean;
  /** The layout is there, and nothing in it. */
  isEmptyFrame: boolean;
}

// Runs inside the page.
export function readContent(dom: Dom): Content {
  const FIRST = 40;
  const THINGS = 'img, svg, canvas, video, iframe, embed, object, input, select, textarea, button, progress';
  const ERROR_BOX = /(^|[\s_-])(error|errornote|danger|negative|critical|fatal)|[a-z]Error/;
  const [main, secondMain] = [...document.querySelectorAll('main, [role=main]')].filter(
    (one, _, all) => all.length === 1 || dom.isShown(one),
  );
  const outsideLayout = dom.lines().filter(({ block }) => !dom.isInLayout(block));
  const isInMain = (element: Element): boolean =>
    dom.around(element, 'main, [role=main], dialog, [role$=dialog], [role=alert]') !== undefined;
  const inMain = outsideLayout.filter(({ block }) => isInMain(block));
  const own = main && inMain.length > 0 ? inMain : outsideLayout;
  const said = own.filter(({ holders }) => !holders.every((holder) => dom.around(holder, 'a[href], button, summary')));

  const boxOf = (holder: Element): Statement['box'] => {
    const near = [holder, holder.parentElement, holder.parentElement?.parentElement].filter(
      (one) => one && one !== document.body,
    );
    if (near.some((one) => ERROR_BOX.test(one?.getAttribute('class') ?? ''))) return 'error';
    return dom.around(holder, '[role=alert], [role=alertdialog]') && 'alert';
  };
  const statementOf = ({ block, text, holders }: Line): Statement => ({
    text: text.slice(0, 2000),
    isHeading: dom.around(block, 'h1, h2, h3, h4, [role=heading]') !== undefined,
    isData: dom.around(block, 'li, td, th, dt, dd, label, [role=row], [role=listitem]') !== undefined,
    box: boxOf(holders[0] ?? block),
    isInWriting: holders.some(dom.isInWriting),
  });
  const statements = said
    .filter(
      ({ block }, index) =>
        index < FIRST || dom.around(block, 'h1, h2, h3, [role^=alert], [class*=error], [class*=danger]'),
    )
    .slice(0, 2 * FIRST)
    .map(statementOf);

  const isOwn = (element: Element): boolean => !dom.isInLayout(element);
  const isEmptyFrame = (): boolean => {
    const hasLayout = dom.lines().length > outsideLayout.length;
    if (main && !secondMain) {
      const isEmpty = !dom.lines().some(({ block }) => isInMain(block)) && !dom.shown(THINGS).some(isInMain);
      const isPainted = [main, ...main.children].some((one) => getComputedStyle(one).backgroundImage.includes('url('));
      return (
        isEmpty && !isPainted && dom.lines().length > 0 && outsideLayout.map(({ text }) => text).join('').length < 200
      );
    }
    if (outsideLayout.length > 0 || dom.shown(THINGS).some(isOwn)) return false;
    const slots = document.querySelectorAll('body :is(div, section, article):is([id], [class])');
    const isSlot = (one: Element): boolean =>
      /content|main|app|root|page|view|container|outlet/i.test(`${one.id} ${one.className}`);
    // A page that is only a menu is fine. One with a place for more is not.
    return (
      hasLayout &&
      ([...slots].some((one) => isOwn(one) && isSlot(one) && !dom.lines().some(({ block }) => one.contains(block))) ||
        (dom.shown('footer').length > 0 && dom.shown('nav').length > 0 && dom.shown('h1').length === 0))
    );
  };

  const marks =
    '[class*=not-found i], [class*=notfound i], [id*=not-found i], [id*=notfound i], [class*=error-404], [class*=error404], [class*=page-404]';
  return {
    url: location.href,
    title: document.title.slice(0, 300),
    headline: dom.shown('h1').map(dom.textOf)[0]?.slice(0, 300) ?? '',
    statements,
    length: said.reduce((sum, { text }) => sum + text.length, 0),
    lineCount: dom.lines().length,
    fields: dom.shown('input:not([type=submit], [type=search]), select, textarea').filter(isOwn).length,
    asksForPassword: dom.shown('input[type=password]').length > 0,
    isWriting: dom.shown('time, relative-time, textarea, code, article p ~ p, [class*=markdown], .comment').some(isOwn),
    isMarkedMissing:
      document.querySelector('meta[name=robots][content*=noindex]') !== null || dom.shown(marks).length > 0,
    isEmptyFrame: isEmptyFrame(),
  };
}
