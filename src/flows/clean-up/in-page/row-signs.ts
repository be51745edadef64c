// Runs inside the page: heuristics with which `row-of.ts` recognises list rows, even if they are plain `div`s.
import type { PageParts } from './page-parts.ts';

export interface RowHints {
  /** True if the step's locator uses `{unique}`, which suggests that the element's container is a row. */
  isFoundByUnique: boolean;
  /** True if the page may show search results, where `{unique}` can appear as the search term above other rows. */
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
    // Keep hidden controls with the same markup: a row's buttons may appear only on hover.
    .filter((one) => isShown(one) || hasSameMarkup(one));
  /** Whether other controls have the same markup as the element, as the buttons of a list's rows do. */
  const isRepeated = counterparts.some(hasSameMarkup);

  function hasSameMarkup(counterpart: Element): boolean {
    const classesOf = (one: Element): string => `${one.getAttribute('class')} ${one.parentElement?.className}`;
    const hasClasses = element.hasAttribute('class') || Boolean(element.parentElement?.hasAttribute('class'));
    return parts.tagPathOf(counterpart) === tagPath || (hasClasses && classesOf(counterpart) === classesOf(element));
  }

  /** The element's look-alikes in `container`, except those in nested rows that the flow created, such as replies. */
  function counterpartsIn(container: Element): Element[] {
    const isInOwnNestedRow = (counterpart: Element): boolean => {
      const row = rowAround(counterpart);
      return isRow(container) && row !== undefined && row !== container && parts.showsUnique(row);
    };
    return counterparts.filter((one) => contains(container, one) && !isInOwnNestedRow(one));
  }

  /** The element that shows `{unique}` and its ancestors, below the first one that also contains the step's element. */
  function branchOf(mention: Element): Element[] {
    return ancestry(mention).filter((one) => !contains(one, element));
  }

  function hasText(root: Element, counts: (one: Element) => boolean = () => true): boolean {
    return subtree(root).some((one) => /[\p{L}\d]/u.test(parts.directText(one)) && isShown(one) && counts(one));
  }

  /** Whether the container has text besides its controls' labels. A data row does, and a menu item does not. */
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

  /** Whether `{unique}` is shown in a row nested in the container, such as a note inside someone else's ticket. */
  function isInNestedRow(mention: Element, container: Element): boolean {
    const between = ancestry(mention).slice(0, ancestry(mention).indexOf(container));
    const nestedRow = between.find(isRow);
    if (!nestedRow) {
      const hasActions = (one: Element): boolean => one.querySelector(`${BUTTON}, ${BOX}`) !== null;
      return !isRow(container) && between.some((one) => similarSiblingsOf(one).some(hasActions));
    }
    // If the outer row has no text and the inner row has no button, the inner row is only layout, not a record.
    const isContainersText = (one: Element): boolean => rowAround(one) === container && !closest(one, BUTTON);
    return !isRow(container) || nestedRow.querySelector(BUTTON) !== null || hasText(container, isContainersText);
  }

  /** Whether the container is a wrapper, such as a kanban column, around the card that shows `{unique}`. */
  function isPanelAroundCard(container: Element, mention: Element): boolean {
    const card = branchOf(mention).find(
      (one) => /card($|\s)/i.test(markupNamesOf(one)) || (isNamedLikeRecord(one) && one.querySelector(BOX)),
    );
    if (!card) return false;
    // Each card may have its own wrapper that adds only its buttons. Such a wrapper counts as part of the card.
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

  /** Whether the title has its own card or controls, and so names a record nested inside the container. */
  function isTitleOfInnerRecord(title: Element, container: Element): boolean {
    const branch = ancestry(title).find((one) => one.parentElement === container);
    const isOtherControl = (one: Element): boolean =>
      one.matches(`${CONTROL}, [tabindex]`) && one !== closest(title, 'a');
    return branch !== undefined && subtree(branch).some((one) => isNamedLikeRecord(one) || isOtherControl(one));
  }

  /** Whether a container that does not show `{unique}` is a row of someone else's data. */
  function isOtherRecord(container: Element): boolean {
    if (!hasRecordText(container)) return false;
    const isBesideOwnRecord = similarSiblingsOf(container).some(parts.showsUnique);
    // A list item whose siblings have different buttons is a setting, not a data row.
    const isSetting =
      container.matches('li') &&
      counterparts.length === 0 &&
      siblingsOf(container).some((one) => one.querySelector(BUTTON));
    return isBesideOwnRecord || (isRow(container) && !isSetting);
  }

  /** Whether the element is level with `{unique}` in a CSS grid. Such a grid may have no element for each row. */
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
