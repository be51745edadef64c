// Runs inside the page: finds the row, card or list item that an element is in, and whether the flow created it.
import type { PageParts } from './page-parts.ts';
import type { RowHints, rowSigns } from './row-signs.ts';

export interface Row {
  /** Who created the row: this flow (`own`) or someone else (`other`). `none`: the element is not in any row. */
  owner: 'own' | 'other' | 'none';
  element?: Element;
  /** True if the row is a `div` or an `article`, which might really be a container around a whole list. */
  isGuess?: boolean;
  /** For a guessed row with no siblings like it: the controls that are nearer to the row's title than the element. */
  closerControls?: Element[];
}

/**
 * Walks up the element's ancestors, and stops at the first that decides the question:
 *
 * - It contains the same control a second time, so the walk has left the element's row without meeting `{unique}`.
 * - It is a whole page or dialog, so there is no row.
 * - It is a record that shows `{unique}`, so the row is the flow's own.
 * - It is a record that does not, so the row is someone else's.
 */
export function rowOf(element: Element, parts: PageParts, signsOf: typeof rowSigns, hints: RowHints): Row {
  const signs = signsOf(element, parts, hints);
  const ancestors = parts.ancestry(element);

  /** Decides the owner when `container` spans several rows. `counterparts` are the same control in the other rows. */
  function rowAmongSeveral(container: Element, counterparts: Element[]): Row {
    if (signs.isOnGridLineOfMention(container, counterparts)) return { owner: 'own' };
    if (signs.isRepeatedToolbar(counterparts)) return { owner: 'none' };
    const isList = counterparts.some(signs.hasSameMarkup) || parts.isRow(container);
    return { owner: isList ? 'other' : 'none' };
  }

  function isWholePage(container: Element): boolean {
    const hasPageHeading = !parts.isRow(container) && container.querySelector('h1') !== null;
    return hasPageHeading || container.matches(`body, main, [role=main], ${parts.DIALOG}`);
  }

  /** The element with `{unique}` that is the container's own title, and not that of a record nested inside it. */
  function titleIn(container: Element): Element | undefined {
    return parts.mentions
      .filter((mention) => parts.contains(container, mention) && !signs.isInNestedRow(mention, container))
      .find((mention) => parts.isRow(container) || signs.isCard(container, mention));
  }

  /** Whether the element's `aria-label` or `title` has `{unique}`, as in an icon button "Delete {unique}". */
  function isLabelledWithUnique(): boolean {
    return parts.normalize(element.ariaLabel ?? element.getAttribute('title')).includes(parts.unique);
  }

  function ownRow(container: Element, title: Element | undefined): Row {
    const markedRow = parts.rowAround(container);
    const isGuess = !markedRow || markedRow.matches('article');
    const titleBranch = title && isGuess && !signs.isRepeated ? signs.branchOf(title).at(-1) : undefined;
    const isVisibleControl = (one: Element): boolean => one.matches(parts.CONTROL) && parts.isShown(one);
    const hasSimilarSiblings = (one: Element): boolean => signs.similarSiblingsOf(one).length > 0;
    return {
      owner: 'own',
      element: markedRow ?? parts.ancestry(container).find(hasSimilarSiblings),
      isGuess,
      closerControls: titleBranch && parts.subtree(titleBranch).filter(isVisibleControl),
    };
  }

  for (const container of ancestors) {
    const counterparts = signs.counterpartsIn(container);
    if (counterparts.length > 0) return rowAmongSeveral(container, counterparts);
    if (isWholePage(container)) break;
    const title = titleIn(container);
    if (title || (container === element && isLabelledWithUnique())) return ownRow(container, title);
    if (signs.isOtherRecord(container)) return { owner: 'other' };
  }
  return { owner: 'none' };
}
