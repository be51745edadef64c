// Runs inside the page. Collects the visible text. `innerText` would miss shadow roots and frames, and `textContent`
// would include hidden text.

import { plainText } from '../../system/plain-text.ts';
import type { BlockLine, Dom, Piece, VisibleText } from './dom.ts';
import type { Line, Region } from './page-model.ts';

export function findVisibleText(dom: Dom): VisibleText {
  const OBJECT = /^(img|svg|canvas|video|i?frame|embed|object|input|select|textarea|button|progress)$/;
  const HIDES_ITS_CHILDREN = /^(select|textarea|canvas|video|nextjs-portal)$/;
  const TRANSFORMS: Record<string, (text: string) => string> = {
    uppercase: (text) => text.toUpperCase(),
    lowercase: (text) => text.toLowerCase(),
    capitalize: (text) => text.replace(/(?<=^|\s)\S/g, (letter) => letter.toUpperCase()),
  };
  const pieces: Piece[] = [];
  const allLines: BlockLine[] = [];
  const objects: Element[] = [];
  const ranges = new Map<Element, [start: number, end: number]>();
  let openLine: BlockLine | undefined;
  let gap = '';

  const add = (raw: string, holder: Element, block: Element, style: CSSStyleDeclaration): void => {
    const isEmpty = !raw.trim() || !plainText(raw);
    if (isEmpty && /\s/.test(raw)) gap = ' ';
    if (isEmpty || !dom.showsContent(holder)) return;
    if (openLine?.block !== block) {
      openLine = { index: allLines.length, block, pieces: [], text: '' };
      allLines.push(openLine);
    }
    const text = gap + raw;
    const piece = {
      text,
      shownAs: TRANSFORMS[style.getPropertyValue('text-transform')]?.(text) ?? text,
      holder,
      line: openLine,
    };
    pieces.push(piece);
    openLine.pieces.push(piece);
    gap = '';
  };
  const textOfField = (field: Element): string => {
    if (field.localName === 'input')
      return (field.matches('[type=submit], [type=button]') && field.getAttribute('value')) || '';
    const { multiple, size, options, selectedOptions } = field as HTMLSelectElement;
    return [...(multiple || size > 1 ? options : selectedOptions)].map(({ label }) => label).join(' ');
  };
  // The nodes that a frame, slot or similar element renders. Undefined for an element that renders its own children.
  const drawnChildrenOf = (element: Element, tag: string): Node[] | undefined => {
    if (tag === 'iframe' || tag === 'frame') {
      // Only a frame of the same origin has a `contentDocument`.
      const body = (element as HTMLIFrameElement).contentDocument?.body;
      return body && element.clientHeight * element.clientWidth > 0 && dom.isShown(element) ? [body] : [];
    }
    const assigned = tag === 'slot' ? (element as HTMLSlotElement).assignedNodes() : undefined;
    return HIDES_ITS_CHILDREN.test(tag) ? [] : assigned?.length ? assigned : undefined;
  };
  const isHtmlFrame = (element: Element): boolean =>
    (element as HTMLIFrameElement).contentDocument?.contentType.includes('html') === true;
  const walk = (element: Element, outerBlock: Element): void => {
    const style = getComputedStyle(element);
    const display = style.getPropertyValue('display');
    if (display === 'none') return;
    const tag = element.localName;
    if (OBJECT.test(tag) && !isHtmlFrame(element) && dom.isShown(element)) objects.push(element);
    if (tag === 'br') openLine = undefined;

    const start = pieces.length;
    const isSpaced = tag === 'br' || !/^(inline|contents)/.test(display);
    const block = display === 'inline' || display === 'contents' ? outerBlock : element;
    // A frame has its own copy of each class, so `instanceof` would miss its nodes.
    const visit = (child: Node): void => {
      if (child.nodeType === Node.TEXT_NODE) add(child.nodeValue ?? '', element, block, style);
      else if (child.nodeType === Node.ELEMENT_NODE) walk(child as Element, block);
    };
    if (isSpaced) gap = ' ';
    if (tag === 'input' || tag === 'select') add(` ${textOfField(element)} `, element, element, style);
    const drawn = drawnChildrenOf(element, tag);
    if (drawn) drawn.forEach(visit);
    else for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) visit(child);
    if (isSpaced) gap = ' ';
    if (pieces.length > start) ranges.set(element, [start, pieces.length]);
  };

  if (document.documentElement) walk(document.documentElement, document.documentElement);
  for (const line of allLines) line.text = plainText(line.pieces.map(({ text }) => text).join(''));
  return {
    allLines,
    lines: allLines.filter(({ block }) => !dom.isIn(block, 'frame', 'field')),
    objects,
    piecesIn: (element) => pieces.slice(...(ranges.get(element) ?? [0, 0])),
  };
}

export function readLines(dom: Dom, regionsOf: (element: Element) => Region[]): Line[] {
  const { allLines, piecesIn } = dom.text();
  const labelOf = (holder: Element): number | undefined => {
    const cell = holder.closest('td');
    const ofColumn = cell?.closest('table')?.rows[0]?.cells[cell.cellIndex];
    const term = ofColumn?.localName === 'th' ? ofColumn : (cell ?? holder.closest('dd'))?.previousElementSibling;
    return term ? piecesIn(term)[0]?.line.index : undefined;
  };

  return allLines.map(({ index, block, pieces, text }) => {
    const holder = pieces[0]?.holder ?? block;
    const located = pieces.map((piece) => ({ text: piece.text, regions: regionsOf(piece.holder) }));
    const regions = regionsOf(holder).filter((region) => located.every((piece) => piece.regions.includes(region)));
    const spans = located.filter((piece) => piece.regions.length > regions.length);
    const previous = allLines[index - 1]?.pieces.at(-1);
    const label = regions.includes('item') ? labelOf(holder) : undefined;

    // Set the optional fields only where needed, to keep the result that is sent back to the runner small.
    const line: Line = { text, regions };
    if (pieces.some((piece) => piece.shownAs !== piece.text))
      line.shownAs = plainText(pieces.map(({ shownAs }) => shownAs).join(''));
    if (previous && !/\s/.test(`${previous.text.at(-1)}${pieces[0]?.text[0]}`)) line.isAttached = true;
    if (spans.length > 0) line.spans = spans;
    if (label !== undefined) line.label = label;
    if (isStyledAsError(holder)) line.isStyledAsError = true;
    return line;
  });
}
readLines.uses = [isStyledAsError];

export function isStyledAsError(holder: Element): boolean {
  const ERROR_CLASS = /(^|[\s_-])(error|errornote|danger|negative|critical|fatal)|[a-z]Error/;
  return [holder, holder.parentElement, holder.parentElement?.parentElement].some(
    (box) => box && box !== document.body && ERROR_CLASS.test(box.getAttribute('class') ?? ''),
  );
}
