// Turns a page's model into the parts that the outline check remembers.

import type { Button, Column, Field, PageElement, PageModel } from '../../browser/view/page-model.ts';
import { documentLines, isIn } from '../../browser/view/page-model.ts';
import { idOf, type Part, steadyName } from '../../results/outline.ts';
import type { Redact } from '../../system/redactor.ts';
import { SAYS_EMPTY } from '../looks-broken/phrases.ts';

export interface Outline {
  /** The parts that are stable enough to be saved in the page's outline. */
  own: Part[];
  /** `own`, plus the parts in list rows or closed `<details>`. Those are not saved, but count as still present. */
  all: Part[];
}

interface Candidate extends Part {
  canBeLearned: boolean;
}

/** What apps show in a cell that has no value. */
const NO_VALUE = /^([-‐–—−]*|n\/a)$/i;

export function outlineOf(model: PageModel, redact: Redact): Outline {
  const nameOf = (name: string): string => steadyName(redact(name));
  const containers = [
    ...model.landmarks,
    ...model.forms.filter(({ hasFields }) => hasFields).map((form) => ({ ...form, kind: 'form' })),
    ...model.tables.map((table) => ({ ...table, kind: 'table' })),
  ].filter(isPermanent);
  const containerIds = new Map(containers.map(({ id, kind, name }) => [id, idOf({ kind, name: nameOf(name) })]));
  const partOf = (kind: string, element: PageElement): Candidate => ({
    kind,
    name: nameOf(element.name),
    within: element.within.length > 0 ? element.within.flatMap((id) => containerIds.get(id) ?? []) : undefined,
    place: element.place,
    canBeLearned: isSteady(element),
  });
  // A heading such as "No orders yet" is not saved, since it disappears when the first data arrives.
  const headingOf = (heading: PageElement): Candidate => ({
    ...partOf('heading', heading),
    canBeLearned: isSteady(heading) && !SAYS_EMPTY.test(heading.name),
  });
  const sideBySide = <Item extends Button>(
    kind: string,
    items: Item[],
    valuesOf?: (item: Item, part: Candidate) => Candidate[],
  ) => {
    const named = items.filter((item) => item.name && isPermanent(item));
    const byPlace = Map.groupBy(named.filter(isSteady), ({ place }) => place);
    const byName = Map.groupBy(named.filter(isSteady), ({ name }) => name);
    return named.flatMap((item) => {
      const position = isSteady(item) ? byPlace.get(item.place)?.indexOf(item) : undefined;
      const place = item.place + (kind === 'button' && item.showsValue ? '[value]' : '');
      const part = { ...partOf(kind, item), place, position, handle: item.handle && nameOf(item.handle) };
      return [part, ...(valuesOf?.(item, part) ?? []), ...bySection(item, part, byName.get(item.name))];
    });
  };
  // Controls with the same name in several sections are also named by their heading, as in "GPG keys: Add key".
  const bySection = (control: Button, part: Candidate, sameName: Button[] = []): Candidate[] => {
    if (control.section === undefined || !isSteady(control)) return [];
    const name = nameOf([control.section, control.name].filter(Boolean).join(': '));
    const hasTwin = sameName.some(({ section }) => section !== undefined && section !== control.section);
    return [hasTwin ? { ...part, name } : { kind: part.kind, name, canBeLearned: false }];
  };

  const candidates: Candidate[] = [
    ...containers.map((container) => partOf(container.kind, container)),
    ...model.headings.filter((one) => one.name && isPermanent(one)).map(headingOf),
    ...sideBySide('column', model.columns, (column, part) => columnValues(column, part, model)),
    ...sideBySide('button', model.buttons),
    ...sideBySide('field', model.fields, fieldValues),
    ...model.lists
      .filter(isPermanent)
      .map((list) => ({ ...partOf(list.isTable ? 'table rows' : 'list rows', list), rows: list.rowSelector })),
    ...wholePageParts(model),
  ];
  const own = distinct(candidates.filter(({ canBeLearned }) => canBeLearned));
  return { own, all: distinct([...own, ...candidates]) };
}

function isPermanent(element: PageElement): boolean {
  return !isIn(element, 'transient', 'writing');
}

function isSteady(element: PageElement): boolean {
  return !isIn(element, 'row', 'folded');
}

// A column is saved as "has values" if at least half of its cells are filled, and fails only if all are empty.
function columnValues(column: Column, part: Candidate, { lists }: PageModel): Candidate[] {
  const cells = lists
    .filter((list) => list.isTable && !isIn(list, 'folded') && list.within.includes(column.within.at(-1) ?? -1))
    .flatMap(({ rows }) => rows.filter(({ length }) => length === column.rowLength))
    .map((row) => row[column.index]);
  const texts = cells.filter((cell) => cell && !NO_VALUE.test(cell));
  const pictures = cells.filter((cell) => cell === null);
  // A single row may just lack an optional value.
  const isTooShort = cells.length < 2;
  if (!isTooShort && cells.every((cell) => cell === '')) return [];
  const values = texts.length > 0 ? texts : pictures;
  const isMostlyFilled = !isTooShort && values.length >= cells.length / 2;
  return [
    {
      ...valuesPart(part),
      isText: texts.length > 0 || isTooShort || undefined,
      canBeLearned: part.canBeLearned && isMostlyFilled,
    },
  ];
}

function fieldValues({ optionCount }: Field, part: Candidate): Candidate[] {
  return optionCount ? [{ ...valuesPart(part), canBeLearned: part.canBeLearned && optionCount > 1 }] : [];
}

function valuesPart(part: Candidate): Candidate {
  return { ...part, kind: `${part.kind} values`, within: [...(part.within ?? []), idOf(part)] };
}

function wholePageParts(model: PageModel): Candidate[] {
  const hasProse = documentLines(model).some(
    (line) => isIn(line, 'prose') && !isIn(line, 'row', 'layout', 'transient', 'form'),
  );
  const kinds = [hasProse && 'written text', model.appearance.styles === 'applied' && 'styles'];
  return kinds.flatMap((kind) => (kind ? { kind, name: '', canBeLearned: true } : []));
}

function distinct(parts: (Part & Partial<Candidate>)[]): Part[] {
  const firsts = [...Map.groupBy(parts, idOf).values()].flatMap(([first]) => first ?? []);
  return firsts.map(({ canBeLearned: _, ...part }) => part);
}
