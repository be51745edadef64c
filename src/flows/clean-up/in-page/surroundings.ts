// Runs inside the page: describes what is around the element that a step is about to act on, for `ownership.ts`.
import type { PageParts } from './page-parts.ts';
import type { Row } from './row-of.ts';
import type { RowHints } from './row-signs.ts';

export interface Surroundings {
  row: Row['owner'];
  /** True if the supposed row might really be a container around a whole list. */
  isRowGuessed: boolean;
  /** The labels of the controls in a guessed row that are nearer to the row's title than the element is. */
  closerLabels: string[];
  /** A selector for all rows of the element's list. Only set if the element is in the flow's own row. */
  list?: string;
  /** The kind of element. `view`: a tab, expander or nav link. `box`: a checkbox or radio. `plain`: not a control. */
  control: 'link' | 'view' | 'search' | 'box' | 'field' | 'button' | 'plain';
  /** The element's label in lower case. A name that the flow typed, like "All hands {unique}", is cut to `{unique}`. */
  label: string;
  /** The link's path, query and hash, if the element is a link. */
  href?: string;
  /** A fingerprint of the element (tag path, disabled state, text), used to tell whether it has newly appeared. */
  signature: string;
  /** The fingerprint (see `signature`) of the nearest heading that contains `{unique}`. */
  headingSignature?: string;
  /** The fingerprints (see `signature`) of all visible elements. */
  shown: string[];
  isInPopup: boolean;
  isInDialogWithUnique: boolean;
  /** How many rows have a ticked checkbox, counted separately for the flow's own rows and for other rows. */
  ticked: { own: number; others: number };
  selected: { own: number; others: number };
  /** True if the element is in a form that contains none of the ticked checkboxes. */
  submitsOtherForm: boolean;
  page: {
    path: string;
    /** Set if the main heading has `{unique}`: `name` if it is exactly a name that the flow typed, else `words`. */
    heading?: 'name' | 'words';
    hasUniqueInField: boolean;
    /** True if the page asks a question with `{unique}` in it, such as "Delete order {unique}?" */
    hasUniqueInQuestion: boolean;
    /** The page shows `{unique}` anywhere but in a search field or a message. */
    mentionsUnique: boolean;
    hasAnyQuestion: boolean;
    /** `{unique}` is in a search field or in the path of a search. */
    isSearch: boolean;
    hasUniqueInQuery: boolean;
    /** The page has rows of other data, with the same button or checkbox in each. */
    listsOtherRecords: boolean;
  };
}

export interface Inspection {
  unique: string;
  /** The texts with `{unique}` that the flow has typed. */
  names: string[];
  /** Whether the step finds its element by `{unique}`. */
  isFoundByUnique: boolean;
  /** Whether `{unique}` has been typed into this page, as for a search. */
  hasTypedSearch: boolean;
  /** Which part of a large element, such as a list, the action hits: the one under the pointer, or the focused one. */
  aim?: 'pointer' | 'focus';
}

type FindRow = (element: Element, hints: RowHints) => Row;

export function surroundingsOf(
  given: Element,
  inspection: Inspection,
  parts: PageParts,
  findRow: FindRow,
): Surroundings {
  const { BUTTON, BOX, CONTROL, HEADING, DIALOG, unique, all, mentions, ancestry, closest, contains, isShown, isRow } =
    parts;

  /** The element that the action really hits. A click on a list hits its middle row; a key hits the focused element. */
  function elementHit(): Element {
    const root = given.getRootNode() as Document;
    if (inspection.aim === 'focus') (given as HTMLElement).focus();
    if (inspection.aim === 'focus') return root.activeElement?.matches(':not(body)') ? root.activeElement : given;
    if (!inspection.aim || closest(given, CONTROL) || isRow(given)) return closest(given, CONTROL) ?? given;
    const { left, top, right, bottom } = given.getBoundingClientRect();
    const middle = (from: number, to: number, size: number): number => (Math.max(from, 0) + Math.min(to, size)) / 2;
    const hit = root.elementFromPoint(middle(left, right, innerWidth), middle(top, bottom, innerHeight));
    return hit && contains(given, hit) ? (closest(hit, CONTROL) ?? hit) : given;
  }
  const element = elementHit();
  const form = closest(element, 'form');

  function controlOf(): Surroundings['control'] {
    const fields = form ? [...form.querySelectorAll('input')].filter(parts.isTextField).filter(isShown) : [];
    const submitsSearch = fields.some(parts.isSearchField) && form?.querySelector(BUTTON) === element;
    if (submitsSearch || (parts.isTextField(element) && parts.isSearchField(element))) return 'search';
    if (element.matches(BOX) || (element.querySelector(BOX) && element.matches('label'))) return 'box';
    if (element.matches('select') || parts.isTextField(element)) return 'field';
    if (element.matches('[role=tab], summary, [aria-expanded]')) return 'view';
    const acts = element.getAttributeNames().some((name) => /method|confirm|^onclick|^hx-/.test(name));
    if (element.matches('a[href]:not([href="#"], [href=""], [href^="javascript:"])') && !acts)
      return closest(element, 'nav, [role=navigation]') ? 'view' : 'link';
    return element.matches(CONTROL) ? 'button' : 'plain';
  }

  const [path = '', ...queries] = `${location.pathname}${location.hash}`.toLowerCase().split('?');
  const hasUniqueInQuery = [location.search.toLowerCase(), ...queries].some((query) => query.includes(unique));
  const isSearch =
    parts.hasUniqueInSearchField || new RegExp(`/(search|find|filter|results)/(.*/)?[^/]*${unique}`).test(path);
  const hints = {
    isFoundByUnique: inspection.isFoundByUnique,
    mayRepeatSearch: hasUniqueInQuery || isSearch || inspection.hasTypedSearch,
  };
  const row = findRow(element, hints);

  const chosen = (selector: string): Element[] =>
    all.filter((one) => one.matches(selector) && !closest(one, 'thead, [role=columnheader], [role=menu], nav'));
  const countOf = (elements: Element[]): Surroundings['ticked'] => {
    const owners = elements.map((one) => findRow(one, { ...hints, isFoundByUnique: true }).owner);
    const own = elements.filter((_, index) => owners[index] === 'own');
    // A checkbox like the one in the flow's row belongs to another record, even if no row was found around it.
    const isLikeOwn = (one: Element): boolean =>
      own.some((box) => box !== one && parts.kindOf(box) === parts.kindOf(one));
    const others = elements.filter(
      (one, index) => owners[index] === 'other' || (owners[index] === 'none' && isLikeOwn(one)),
    );
    return { own: own.length, others: others.length };
  };
  // Check at most 50 ticked boxes: that is enough to notice that someone else's row is ticked.
  const ticked = chosen('input[type=checkbox]:checked, [role=checkbox][aria-checked=true]').slice(0, 50);

  const isOutsideRows = (one: Element): boolean => !ancestry(one).some(isRow);
  const headings = all.filter((one) => one.matches(HEADING) && isShown(one) && !closest(one, `nav, ${DIALOG}`));
  const isPageHeading = (one: Element): boolean =>
    one.matches('h1') || one === headings[0] || document.title.toLowerCase().includes(unique);
  const ownHeadings = headings.filter((one) => parts.showsUnique(one) && isOutsideRows(one));
  const heading = ownHeadings.find(isPageHeading);
  const nearHeading = ancestry(element)
    .filter((one) => !one.matches('html, body'))
    .flatMap((one) => ownHeadings.find((own) => contains(one, own)) ?? [])[0];

  const listsOtherRecords = (scope: Element): boolean => {
    const kinds = all
      .filter((one) => one.matches(`${BUTTON}, ${BOX}`) && contains(scope, one))
      .flatMap((control) => {
        const row = parts.rowAround(control);
        const isOtherRecord = row && isShown(row) && !parts.showsUnique(row) && !closest(row, 'nav');
        return isOtherRecord ? `${parts.tagPathOf(control)} ${parts.kindOf(control)}` : [];
      });
    return new Set(kinds).size < kinds.length;
  };
  const dialog = closest(element, DIALOG);
  const isText = (one: Element): boolean => !parts.isTextField(one);
  const signatureOf = (one: Element): string =>
    `${parts.tagPathOf(one)} ${one.matches(':disabled, [aria-disabled=true]')} ${parts.kindOf(one).slice(0, 80)}`;
  const isSmall = (one: Element): boolean => one.matches(CONTROL) || one.childElementCount < 10;
  const isQuestion = (text: string): boolean => /[?？؟]/.test(text);
  const labelOf = (one: Element): string =>
    inspection.names
      .reduce(
        (label, name) => label.replaceAll(name, unique),
        parts.textOf(one) || parts.normalize(one.ariaLabel ?? one.getAttribute('title')),
      )
      .slice(0, 200);

  return {
    row: row.owner,
    isRowGuessed: row.isGuess === true,
    closerLabels: (row.closerControls ?? []).map(labelOf),
    list: row.element?.getRootNode() === document ? parts.tagPathOf(row.element) : undefined,
    control: controlOf(),
    label: labelOf(element),
    href: element instanceof HTMLAnchorElement ? element.pathname + element.search + element.hash : undefined,
    signature: isSmall(element) ? signatureOf(element) : '',
    headingSignature: nearHeading && signatureOf(nearHeading),
    shown: ['', ...new Set(all.filter((one) => isSmall(one) && isShown(one)).map(signatureOf))],
    isInPopup: closest(element, `${DIALOG}, [role=menu], [popover]`) !== undefined,
    isInDialogWithUnique:
      dialog !== undefined &&
      mentions.some((one) => isText(one) && contains(dialog, one)) &&
      !listsOtherRecords(dialog),
    ticked: countOf(ticked),
    selected: countOf(chosen('[aria-selected=true]').filter(isRow).slice(0, 50)),
    submitsOtherForm: form !== undefined && !ticked.some((box) => (box as HTMLInputElement).form === form),
    page: {
      path,
      heading: heading && (parts.isTypedName(heading) ? 'name' : 'words'),
      hasUniqueInField: mentions.some((one) => !isText(one) && isOutsideRows(one)),
      hasUniqueInQuestion: mentions.some((one) => isOutsideRows(one) && isQuestion(parts.textOf(parts.blockOf(one)))),
      mentionsUnique: mentions.length > 0,
      hasAnyQuestion: isQuestion(document.body.innerText),
      isSearch,
      hasUniqueInQuery,
      listsOtherRecords: listsOtherRecords(document.documentElement),
    },
  };
}
