// Decides whether a clean-up step acts on data that the flow created. Only such a step may change anything.
import { HAZARD, hazardOf } from '../../config/hazards.ts';
import { usesUnique } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import type { Surroundings } from './in-page/surroundings.ts';

/** What the clean-up's steps have done since the latest `goto`. */
export interface CleanUpHistory {
  /** Set while the latest steps have acted on the flow's own data, and on nothing else. */
  trail?: Trail;
  hasTickedBox?: boolean;
  /** `{unique}` has been typed outside the flow's own record, as for a search. */
  hasTypedSearch?: boolean;
  /** An expectation has found `{unique}` in a field of the page. */
  hasSeenUniqueInField?: boolean;
  /** The record's own page, while only its fields have been edited. An edit may have erased `{unique}` from it. */
  editedPath?: string;
}

/** An unbroken series of steps from the flow's own row into what the row opened: a menu, a dialog or another page. */
interface Trail {
  /** The page of the latest step. */
  path: string;
  /** The signatures of the elements that this page showed before the trail's first step on it. */
  shownBefore: Set<string>;
  /** Whether the trail came to this page from another. */
  hasChangedPage: boolean;
  hasWritten: boolean;
  /** Whether one of its steps was labelled Delete, or the like. */
  isRemoving: boolean;
}

export type Ownership =
  | { owner: 'own'; by: 'row' | 'page' | 'dialog' | 'trail' | 'selection' }
  | { owner: 'other'; by: 'row' | 'selection' }
  | { owner: 'unknown' };

/** "All" in several languages, but not "all selected". "Todo" counts only after a Spanish verb. */
const ALL_ROWS =
  /\b(all|every\w*|alles?|tou[st]|tod[oa]s|(?<=(elimin|borr|quit|vaci|marc)ar )todo|tutt[oi])\b(?! (selected|checked))/;

/** The first rule that applies decides. */
export function ownershipOf(step: Step, seen: Surroundings, history: CleanUpHistory, unique: string): Ownership {
  const { trail } = history;
  const isInOwnRow = seen.row === 'own' && !isControlOfWholeList(seen, unique);
  if (seen.row === 'other') return { owner: 'other', by: 'row' };
  // A key acts on all selected rows, wherever it is pressed. So for a key, the selection is checked first.
  if (isInOwnRow && !step.press) return { owner: 'own', by: 'row' };
  if (areOtherRowsSelected(seen, history)) return { owner: 'other', by: 'selection' };
  if (isInOwnRow) return { owner: 'own', by: 'row' };
  if (isOnOwnPage(seen, history, unique)) return { owner: 'own', by: 'page' };
  if (isInOwnDialog(seen, history)) return { owner: 'own', by: 'dialog' };
  if (isLabelledForAllRows(seen, unique)) return { owner: 'unknown' };
  if (trail && (wasOpenedBy(trail, seen) || isConfirmationOf(trail, seen))) return { owner: 'own', by: 'trail' };
  if (actsOnOwnSelection(seen, history)) return { owner: 'own', by: 'selection' };
  return { owner: 'unknown' };
}

/** Whether the control's label or address says Delete, or the like. */
export function isRemoveControl({ label, href, control }: Surroundings): boolean {
  return control !== 'field' && hazardOf(href ?? '/', { text: label }) === HAZARD.destroys;
}

function isRemoveLabel(text: string): boolean {
  return hazardOf('/', { text }) === HAZARD.destroys;
}

/** As "Delete all" is. The text of a row, or the options of a field, may contain such a word by chance. */
function isLabelledForAllRows({ label, control }: Surroundings, unique: string): boolean {
  const isRowText = control === 'plain' && label.includes(unique) && !isRemoveLabel(label);
  return control !== 'field' && !isRowText && ALL_ROWS.test(label);
}

/** A panel around a list of one row looks like that row's card. Only the labels of its buttons tell them apart. */
function isControlOfWholeList(seen: Surroundings, unique: string): boolean {
  const hasRowItsOwnRemoveButton = seen.closerLabels.some(isRemoveLabel);
  const mayBeOutsideRow = seen.isRowGuessed || seen.label.includes(unique);
  return hasRowItsOwnRemoveButton || (mayBeOutsideRow && isLabelledForAllRows(seen, unique));
}

/** Ticked boxes count only once the clean-up uses them: in a to-do list, other rows are ticked all the time. */
function areOtherRowsSelected({ selected, ticked }: Surroundings, { hasTickedBox }: CleanUpHistory): boolean {
  const usesBoxes = hasTickedBox === true || ticked.own > 0;
  return selected.others > 0 || (usesBoxes && ticked.others > 0);
}

function actsOnOwnSelection(seen: Surroundings, { hasTickedBox, trail }: CleanUpHistory): boolean {
  const hasTickedOwnRow = hasTickedBox === true && seen.ticked.own > 0;
  const hasSelectedOwnRow = trail !== undefined && seen.selected.own > 0;
  return (hasTickedOwnRow || hasSelectedOwnRow) && !seen.submitsOtherForm;
}

/** After a search, a dialog may only repeat the search term. It then counts only if the flow's own row opened it. */
function isInOwnDialog({ isInDialogWithUnique, page }: Surroundings, history: CleanUpHistory): boolean {
  const mayRepeatSearch = page.isSearch || page.hasUniqueInQuery || history.hasTypedSearch;
  return isInDialogWithUnique && (history.trail !== undefined || !mayRepeatSearch);
}

/** A page of search results has `{unique}` in its heading and its address too, above rows that may be anybody's. */
function isOnOwnPage({ page }: Surroundings, history: CleanUpHistory, unique: string): boolean {
  const { trail, hasTypedSearch, hasSeenUniqueInField, editedPath } = history;
  if (editedPath === page.path) return true;
  if (page.isSearch || hasTypedSearch) return false;

  const isNamedAfterRecord = page.heading !== undefined || page.path.includes(unique);
  const mayBeList = page.listsOtherRecords && page.heading !== 'name';
  if (trail && hasLeftFirstPage(trail, page.path)) {
    // A link from a filtered list may keep the filter in its query, so the query alone does not make the page a list.
    const isBackOnList = mayBeList && (page.hasUniqueInQuery || trail.hasWritten);
    return (isNamedAfterRecord || page.hasUniqueInField) && !isBackOnList;
  }
  const isCheckedForm = page.hasUniqueInField && hasSeenUniqueInField === true;
  return (isNamedAfterRecord || isCheckedForm) && !page.hasUniqueInQuery && !mayBeList;
}

function hasLeftFirstPage(trail: Trail, currentPath: string): boolean {
  return trail.hasChangedPage || trail.path !== currentPath;
}

/** Whether the element has appeared since the trail began: in a menu, a dialog, or a pane that now shows the record. */
function wasOpenedBy({ path, shownBefore, hasWritten }: Trail, seen: Surroundings): boolean {
  const isNew = (signature: string | undefined): boolean => signature !== undefined && !shownBefore.has(signature);
  if (path !== seen.page.path) return false;
  // After a write the record may be gone, and a pane that appears then shows another record.
  if (hasWritten) return seen.isInPopup && isNew(seen.signature);
  return isNew(seen.signature) || isNew(seen.headingSignature);
}

/** Whether the trail has led to a page that asks for confirmation before it removes the record. */
function isConfirmationOf(trail: Trail, { page, signature }: Surroundings): boolean {
  const wasThereBefore = trail.path === page.path && trail.shownBefore.has(signature);
  if (page.listsOtherRecords || page.isSearch || wasThereBefore) return false;
  const isDeletePage = !trail.hasWritten && hazardOf(page.path) === HAZARD.destroys;
  const asksAfterDelete = trail.isRemoving && page.hasAnyQuestion && page.mentionsUnique;
  return page.hasUniqueInQuestion || isDeletePage || asksAfterDelete;
}

/** The history once a step has been allowed and played. */
export function historyAfter(
  step: Step,
  { seen, ownership, hasWritten }: { seen: Surroundings; ownership: Ownership; hasWritten: boolean },
  history: CleanUpHistory,
): CleanUpHistory {
  const { trail, hasSeenUniqueInField } = history;
  const { control, page } = seen;
  const hasTickedBox = history.hasTickedBox || control === 'box';
  if (ownership.owner !== 'own')
    return { hasTickedBox, hasTypedSearch: history.hasTypedSearch || usesUnique(step.value) };

  const continuesTrail = trail?.path === page.path && ownership.by !== 'row';
  const isEdit = ownership.by === 'page' && (control === 'field' || control === 'box') && !hasWritten;
  // A link or a button in the row leads away from the search results. Ticking or hovering does not.
  const staysOnResults = ownership.by === 'row' && (control === 'box' || step.hover !== undefined);
  const isRemoving = isRemoveControl(seen) || (step.select !== undefined && isRemoveLabel(`${step.value}`));
  return {
    hasTickedBox,
    hasSeenUniqueInField,
    hasTypedSearch: history.hasTypedSearch && staysOnResults,
    editedPath: isEdit ? page.path : undefined,
    trail: {
      path: page.path,
      shownBefore: continuesTrail ? trail.shownBefore : new Set(seen.shown),
      hasChangedPage: ownership.by === 'page' && trail !== undefined && hasLeftFirstPage(trail, page.path),
      hasWritten: hasWritten || (continuesTrail && trail.hasWritten),
      isRemoving: isRemoving || trail?.isRemoving === true,
    },
  };
}
