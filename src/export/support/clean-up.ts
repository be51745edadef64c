import { expect, type Locator, type Page } from '@playwright/test';
import { appears } from './locators.ts';
import { errorsOf } from './page-errors.ts';
import { settled, trafficOf } from './traffic.ts';
import { uniqueTest } from './unique.ts';

export interface CleanUp {
  /** Registers steps that run after the test, also if it fails. They run in the order in which they were added. */
  add(title: string, steps: () => Promise<void>): void;
  /** Waits for an element of the test's own record. If none shows, there is nothing to remove, and these steps end. */
  find(element: Locator): Promise<Locator>;
  /**
   * Like `find`, for a locator that does not name the record. The element has to be in the record's row or dialog, or on its
   * page. Only after a failed test may it be missing.
   */
  findOwn(element: Locator): Promise<Locator>;
  /** Opens the address of the test's own record. If the record does not exist, these steps end. */
  open(path: string): Promise<void>;
  /** Narrows a locator to the elements that are in no other record's row. */
  safe(element: Locator): Locator;
  readonly hasTestFailed: boolean;
}

class NothingToRemove extends Error {}

export const cleanUpTest = uniqueTest.extend<{ cleanUp: CleanUp }, { ownerEngine: undefined }>({
  ownerEngine: [
    async ({ playwright }, use) => {
      await playwright.selectors.register('owner', ownerEngine);
      await use(undefined);
    },
    { scope: 'worker', auto: true },
  ],

  cleanUp: async ({ page, unique }, use, testInfo) => {
    const added: [title: string, steps: () => Promise<void>][] = [];
    const narrowed = (element: Locator, rule: string): Locator =>
      element.filter({ has: element.page().locator(`owner=${rule} ${unique}`) });

    const find = async (element: Locator): Promise<Locator> => {
      await settled(page);
      if (!(await appears(element, { timeout: 3000 }))) throw new NothingToRemove();
      return element;
    };

    await use({
      add: (title, steps) => void added.push([title, steps]),
      find,
      findOwn: async (element) => {
        const own = narrowed(element, 'own');
        if (testInfo.status !== 'passed') return find(own);
        await expect(own, `The element belongs to the record with ${unique}`).toBeVisible();
        return own;
      },
      open: async (path) => {
        if (!(await opens(page, path, unique))) throw new NothingToRemove();
      },
      safe: (element) => narrowed(element, 'safe'),
      get hasTestFailed() {
        return testInfo.status !== 'passed';
      },
    });

    // An error that the test's last step causes must not be taken for one of the clean-up's.
    await trafficOf(page).idle(50);
    errorsOf(page).expected.add((request, status) => status === 404 && request.url().includes(unique));
    const noteNothing = (error: unknown): void => {
      if (!(error instanceof NothingToRemove)) throw error;
      testInfo.annotations.push({ type: 'clean-up', description: `Found no record with ${unique} to remove.` });
    };
    const errors: unknown[] = [];
    for (const [title, steps] of added)
      await uniqueTest.step(title, () => steps().catch(noteNothing)).catch((error) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  },
});

async function opens(page: Page, path: string, unique: string): Promise<boolean> {
  await page.goto(path);
  if (trafficOf(page).pageStatus === 404) return false;
  // An app may lead from a missing record to the list of the others.
  return new URL(page.url()).pathname.includes(unique) || appears(page.getByRole('heading', { name: unique }));
}

// Runs inside the page. A selector such as `owner=safe bcdfghjk` matches the element that it is asked about, or nothing.
function ownerEngine() {
  const ROW = 'tr, li, article, [role=row], [role=listitem], [role=article]';
  const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
  const queryAll = (element: Element, selector: string): Element[] => {
    const [rule, unique = ''] = selector.split(' ');
    const hasUnique = (box: Element): boolean =>
      [box, ...box.querySelectorAll('input')].some((one) =>
        `${one.textContent} ${'value' in one ? one.value : ''}`.toLowerCase().includes(unique),
      );
    const around: Element[] = [];
    for (let box: Element | undefined = element; box; box = box.parentElement ?? (box.getRootNode() as ShadowRoot).host)
      around.push(box);
    // An item of a menu, or one that holds nothing but the element, is not a record.
    const isWrapper = (box: Element): boolean =>
      box.closest('nav, [role=menu], [role=menubar], [role=tablist]') !== null ||
      (box !== element && box.textContent.trim() === element.textContent.trim());
    const row = around.find((box) => box.matches(ROW) && !isWrapper(box));
    if (row) return hasUnique(row) ? [element] : [];
    if (rule === 'safe') return [element];
    const dialog = around.find((box) => box.matches(DIALOG));
    // A search's results may have the text in their heading.
    const isOwnPage =
      location.pathname.includes(unique) ||
      (!location.href.includes(unique) && [...document.querySelectorAll('h1')].some(hasUnique));
    return (dialog && hasUnique(dialog)) || isOwnPage ? [element] : [];
  };
  return { queryAll, query: (element: Element, selector: string) => queryAll(element, selector)[0] };
}
