// What a function that runs inside the page is given to look at it. `create-dom.ts` implements it.

import type { Region } from './page-model.ts';

export interface Dom {
  /** The matches, in open shadow roots too. */
  all(selector: string): Element[];
  /** The matches that a person can see. */
  shown(selector: string): Element[];
  isShown(element: Element): boolean;
  /** Whether a person can see what is inside the element, which a box with no height may cut off. */
  showsContent(element: Element): boolean;
  /** Whether only a closed `<details>` hides the element. */
  isFolded(element: Element): boolean;
  /** The parent as the page is drawn, across slots, shadow roots and frames. */
  parentOf(element: Element): Element | undefined;
  /** `closest`, across shadow roots. It leaves out `body`, whose classes describe the whole page. */
  around(element: Element, selector: string): Element | undefined;
  regionsOf(element: Element): Region[];
  /** Whether the element is in any of the regions. */
  isIn(element: Element, ...regions: Region[]): boolean;
  text(): VisibleText;
  /** The element's visible text. With `shownAs`, `text-transform` is applied. */
  textOf(element: Element, spelling?: 'text' | 'shownAs'): string;
  /** The element's ARIA label, or an empty text. */
  labelOf(element: Element): string;
  /** Roughly what a screen reader would call a control. */
  nameOf(element: Element): string;
}

/** The text of one text node, or what a select or a submit button shows. */
export interface Piece {
  text: string;
  shownAs: string;
  holder: Element;
  line: BlockLine;
}

/** A `Line`, with the elements that it was read from. */
export interface BlockLine {
  index: number;
  block: Element;
  pieces: Piece[];
  text: string;
}

export interface VisibleText {
  allLines: BlockLine[];
  /** Without those of frames and fields. */
  lines: BlockLine[];
  /** The visible pictures, controls and frames of other sites. */
  objects: Element[];
  piecesIn(element: Element): Piece[];
}
