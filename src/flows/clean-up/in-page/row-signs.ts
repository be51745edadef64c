// Runs inside the page: the signs by which `row-of.ts` recognises rows in markup that has only `div`s.
import type { PageParts } from './page-parts.ts';

export interface RowHints {
  /** The step finds its element by `{unique}`, so its author takes the element's container for a row. */
  isFoundByUnique: boolean;
  /** The page may show search results, and so may repeat `{unique}` above anybody's rows. */
  mayRepeatSearch: boolean;
}

/** `element` is the one that a step is about to act on. A "container" is one of its ancestors. */
export function rowSigns(element: Element, parts: PageParts, { isFoundByUnique, mayRepeatSearch }: RowHints) {
  const { BOX, BUTTON, CONTROL, ancestry, closest, contains, isRow, isShown, rowAround, subtree } = parts;
  const [kind, tagPath] = [parts.kindOf(element), parts.tagPathOf(element)];
  const tableRow = closest(element, 'tr');

  /** The controls elsewhere on the page that look like the element, such as the Delete buttons of the other rows. */
  const counterparts = parts.all
    .filter((one) => one.localName === element.localName && parts.kindOf(one) === kind)
    .filter((one) => !contains(one, element) && !contains(element, one))
    .filter((one) => !tableRow || closest(one, 'tr') !== tableRow)
    // A row's buttons may show only under the pointer.
    .filter((one) => isShown(one) || hasSameMarkup(one));
  /** Whether the element is one of a series, as in a list. */
  const isRepeated = counterparts.some(hasSameMarkup);

  function hasSameMarkup(counterpart: Element): boolean {
    const classesOf = (one: Element): string => `${one.getAttribute('class')} ${one.parentElement?.className}`;
    const hasClasses = element.hasAttribute('class') || Boolean(element.parentElement?.hasAttribute('class'));
    return parts.tagPathOf(counterpart) === tagPath || (hasClasses && classesOf(counterpart) === classesOf(element));
  }

  /** Leaves out the controls of the flow's own rows that are nested in the container's row, as replies in a post are. */
  function counterpartsIn(container: Element): Element[] {
    const isInOwnNestedRow = (counterpart: Element): boolean => {
      const row = rowAround(counterpart);
      return isRow(container) && row !== undefined && row !== container && parts.showsUnique(row);
    };
    return counterparts.filter((one) => contains(container, one) && !isInOwnNestedRow(one));
  }

  /** The mention and its ancestors, up to but not including the first that also contains the element. */
  function branchOf(mention: Element): Element[] {
    return ancestry(mention).filter((one) => !contains(one, element));
  }

  function hasText(root: Element, counts: (one: Element) => boolean = () => true): boolean {
    return subtree(root).some((one) => /[\p{L}\d]/u.test(parts.directText(one)) && isShown(one) && counts(one));
  }

  /** A record has text of its own. An item of a menu has only the labels of its controls. */
  function hasRecordText(container: Element): boolean {
    const isElementsLabel = (one: Element): boolean =>
      contains(element, one) && (container !== element || container.matches('li'));
    return hasText(container, (one) => !closest(one, BUTTON) && !isElementsLabel(one));
  }

  function siblingsOf(node: Element): Element[] {
    return [...(node.parentElement?.children ?? [])].filter((one) => one !== node && one.localName === node.localName);
  }

  /** The siblings with the same child tags, a control and some text: the other records of a list of `div`s. */
  function similarSiblingsOf(node: Element): Element[] {
    const childTagsOf = (one: Element): string => [...one.children].map(({ localName }) => localName).join();
    const isSimilar = (one: Element): boolean => childTagsOf(one) === childTagsOf(node);
    return siblingsOf(node).filter((one) => isSimilar(one) && one.querySelector(CONTROL) && hasText(one));
  }

  function markupNamesOf(one: Element): string {
    return `${one.getAttribute('class')} ${one.getAttribute('data-testid')}`;
  }

  function isNamedLikeRecord(one: Element): boolean {
    return /(card|item|row|entry|tile)($|\s)/i.test(markupNamesOf(one));
  }

  /** Whether the mention belongs to a row inside the container, such as a note inside somebody's ticket. */
  function isInNestedRow(mention: Element, container: Element): boolean {
    const between = ancestry(mention).slice(0, ancestry(mention).indexOf(container));
    const nestedRow = between.find(isRow);
    if (!nestedRow) {
      const hasActions = (one: Element): boolean => one.querySelector(`${BUTTON}, ${BOX}`) !== null;
      return !isRow(container) && between.some((one) => similarSiblingsOf(one).some(hasActions));
    }
    // A row that has no text of its own, around a row that has no button, uses the inner one only for its layout.
    const isContainersText = (one: Element): boolean => rowAround(one) === container && !closest(one, BUTTON);
    return !isRow(container) || nestedRow.querySelector(BUTTON) !== null || hasText(container, isContainersText);
  }

  /** Whether the container is a panel, or a column of a board, around the card that the mention is in. */
  function isPanelAroundCard(container: Element, mention: Element): boolean {
    const card = branchOf(mention).find(
      (one) => /card($|\s)/i.test(markupNamesOf(one)) || (isNamedLikeRecord(one) && one.querySelector(BOX)),
    );
    if (!card) return false;
    // Each card of a list may have a wrapper that adds only its buttons. Such a wrapper is not a panel.
    return !isRepeated || hasText(container, (one) => !contains(card, one) && !closest(one, CONTROL));
  }

  /** Whether a container with no row markup is one record, and not a part of the page that has a list in it. */
  function isCard(container: Element, mention: Element): boolean {
    if (contains(element, mention)) return true;
    if (isPanelAroundCard(container, mention)) return false;
    if (!isFoundByUnique && !isRepeated) return false;
    if (subtree(container).some((one) => parts.isTextField(one) && parts.isSearchField(one))) return false;

    const block = parts.blockOf(mention);
    const isTitle = block === container || closest(mention, 'a[href]') !== undefined || parts.isTypedName(block);
    if (!isRepeated && !isNamedLikeRecord(container)) return isTitle && !isTitleOfInnerRecord(mention, container);
    if (isTitle || !mayRepeatSearch) return true;
    // On a page of results, "Results for {unique}" may stand above somebody else's record.
    const wrappers = ancestry(element).slice(0, ancestry(element).indexOf(container));
    return isNamedLikeRecord(container) && !wrappers.some(hasRecordText);
  }

  /** A title that has a card or controls of its own names a record further in than the container. */
  function isTitleOfInnerRecord(title: Element, container: Element): boolean {
    const branch = ancestry(title).find((one) => one.parentElement === container);
    const isOtherControl = (one: Element): boolean =>
      one.matches(`${CONTROL}, [tabindex]`) && one !== closest(title, 'a');
    return branch !== undefined && subtree(branch).some((one) => isNamedLikeRecord(one) || isOtherControl(one));
  }

  /** For a container that has no `{unique}` of its own. */
  function isOtherRecord(container: Element): boolean {
    if (!hasRecordText(container)) return false;
    const isBesideOwnRecord = similarSiblingsOf(container).some(parts.showsUnique);
    // A list of settings has a different button in each item.
    const isSetting =
      container.matches('li') &&
      counterparts.length === 0 &&
      siblingsOf(container).some((one) => one.querySelector(BUTTON));
    return isBesideOwnRecord || (isRow(container) && !isSetting);
  }

  /** A CSS grid may have no element around each row. A row is then the cells on one line of the screen. */
  function isOnGridLineOfMention(container: Element, others: Element[]): boolean {
    const { top, bottom } = element.getBoundingClientRect();
    const isOnLine = (one: Element): boolean => {
      const box = one.getBoundingClientRect();
      return box.top < bottom && box.bottom > top;
    };
    const isCell = (one: Element): boolean =>
      one !== container && contains(container, one) && similarSiblingsOf(one).length === 0;
    const isGrid = getComputedStyle(container).display.endsWith('grid');
    return isGrid && !others.some(isOnLine) && parts.mentions.some((one) => isCell(one) && isOnLine(one));
  }

  /** Whether the element and its only counterpart are one toolbar, shown both above and below rows with checkboxes. */
  function isRepeatedToolbar([counterpart, ...more]: Element[]): boolean {
    if (!counterpart || more.length > 0 || rowAround(element)) return false;
    const isBefore = (one: Element, row: Element): boolean => parts.all.indexOf(one) < parts.all.indexOf(row);
    return parts.mentions
      .map(rowAround)
      .some((row) => row?.querySelector(BOX) && isBefore(element, row) !== isBefore(counterpart, row));
  }

  return {
    ...{ isRepeated, hasSameMarkup, counterpartsIn, similarSiblingsOf, branchOf },
    ...{ isInNestedRow, isCard, isOtherRecord, isOnGridLineOfMention, isRepeatedToolbar },
  };
}
