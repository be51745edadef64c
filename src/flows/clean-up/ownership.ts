// Decides whether a clean-up step acts on data that the flow created. Only such a step may change anything.
import { HAZARD, hazardOf } from '../../config/hazards.ts';
import { usesUnique } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import type { Surroundings } from './in-page/surroundings.ts';

/** The state that the clean-up's steps have built up since the latest `goto`. */
export interface CleanUpHistory {
  /** Set while the latest steps have acted on the flow's own data, and on nothing else. */
  trail?: Trail;
  hasTickedBox?: boolean;
  /** True if a step typed `{unique}` outside the flow's own record, as in a search field. */
  hasTypedSearch?: boolean;
  /** An expectation has found `{unique}` in a field of the page. */
  hasSeenUniqueInField?: boolean;
  /** The path of the flow's record's page, while steps only edit its fields. An edit may erase `{unique}` from it. */
  editedPath?: string;
}

/** An unbroken series of steps from the flow's own row into what the row opened: a menu, a dialog or another page. */
interface Trail {
  /** The URL path of the page on which the latest step was played. */
  path: string;
  /** Fingerprints of the elements that were visible on this page before the first of these steps. */
  shownBefore: Set<string>;
  /** Whether these steps have navigated away from the page on which they began. */
  hasChangedPage: boolean;
  hasWritten: boolean;
  /** Whether one of these steps used a control labelled "Delete" or similar. */
  isRemoving: boolean;
}

export type Ownership =
  | { owner: 'own'; by: 'row' | 'page' | 'dialog' | 'trail' | 'selection' }
  | { owner: 'other'; by: 'row' | 'selection' }
  | { owner: 'unknown' };

/** Matches "all" in several languages, but not "all selected". "Todo" counts only after a Spanish verb. */
const ALL_ROWS =
  /\b(all|every\w*|alles?|tou[st]|tod[oa]s|(?<=(elimin|borr|quit|vaci|marc)ar )todo|tutt[oi])\b(?! (selected|checked))/;

/** Decides whose data a clean-up step would act on: the flow's own, someone else's, or unknown. */
export function ownershipOf(step: Step, seen: Surroundings, history: CleanUpHistory, unique: string): Ownership {
  const { trail } = history;
  const isInOwnRow = seen.row === 'own' && !isControlOfWholeList(seen, unique);
  if (seen.row === 'other') return { owner: 'other', by: 'row' };
  // A key acts on all selected rows, wherever it is pressed. So for a key, the selection is checked first.
  if (isInOwnRow && !step.press && !step.submit) return { owner: 'own', by: 'row' };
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

/** Whether the label is like "Delete all". A row's text or a field's options may say "all" by chance. */
function isLabelledForAllRows({ label, control }: Surroundings, unique: string): boolean {
  const isRowText = control === 'plain' && label.includes(unique) && !isRemoveLabel(label);
  return control !== 'field' && !isRowText && ALL_ROWS.test(label);
}

/**
 * Whether a button acts on the whole list. A container around a one-row list has the same markup as a single card, so
 * only button labels such as "Delete all" can tell.
 */
function isControlOfWholeList(seen: Surroundings, unique: string): boolean {
  const hasRowItsOwnRemoveButton = seen.closerLabels.some(isRemoveLabel);
  const mayBeOutsideRow = seen.isRowGuessed || seen.label.includes(unique);
  return hasRowItsOwnRemoveButton || (mayBeOutsideRow && isLabelledForAllRows(seen, unique));
}

/** Whether other rows are selected. Ticks count only if the clean-up uses checkboxes: a to-do list is full of them. */
function areOtherRowsSelected({ selected, ticked }: Surroundings, { hasTickedBox }: CleanUpHistory): boolean {
  const usesBoxes = hasTickedBox === true || ticked.own > 0;
  return selected.others > 0 || (usesBoxes && ticked.others > 0);
}

function actsOnOwnSelection(seen: Surroundings, { hasTickedBox, trail }: CleanUpHistory): boolean {
  const hasTickedOwnRow = hasTickedBox === true && seen.ticked.own > 0;
  const hasSelectedOwnRow = trail !== undefined && seen.selected.own > 0;
  return (hasTickedOwnRow || hasSelectedOwnRow) && !seen.submitsOtherForm;
}

/** Whether the element is in a dialog about the flow's record. After a search, the flow's row must have opened it. */
function isInOwnDialog({ isInDialogWithUnique, page }: Surroundings, history: CleanUpHistory): boolean {
  const mayRepeatSearch = page.isSearch || page.hasUniqueInQuery || history.hasTypedSearch;
  return isInDialogWithUnique && (history.trail !== undefined || !mayRepeatSearch);
}

/** Whether this is the page of the flow's record. Search results also have `{unique}` in their heading and URL. */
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

/** Whether acting on the flow's row made the element appear, in a menu, a dialog or a detail pane. */
function wasOpenedBy({ path, shownBefore, hasWritten }: Trail, seen: Surroundings): boolean {
  const isNew = (signature: string | undefined): boolean => signature !== undefined && !shownBefore.has(signature);
  if (path !== seen.page.path) return false;
  // After a write the record may be gone, and a pane that appears then shows another record.
  if (hasWritten) return seen.isInPopup && isNew(seen.signature);
  return isNew(seen.signature) || isNew(seen.headingSignature);
}

/** Whether acting on the flow's row has led to a page that asks to confirm the deletion. */
function isConfirmationOf(trail: Trail, { page, signature }: Surroundings): boolean {
  const wasThereBefore = trail.path === page.path && trail.shownBefore.has(signature);
  if (page.listsOtherRecords || page.isSearch || wasThereBefore) return false;
  const isDeletePage = !trail.hasWritten && hazardOf(page.path) === HAZARD.destroys;
  const asksAfterDelete = trail.isRemoving && page.hasAnyQuestion && page.mentionsUnique;
  return page.hasUniqueInQuestion || isDeletePage || asksAfterDelete;
}

/** Returns the clean-up's history, updated for a step that was just played. */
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
