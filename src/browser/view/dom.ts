// The DOM helpers that are passed to functions that run inside the page. `create-dom.ts` implements them.

import type { Region } from './page-model.ts';

export interface Dom {
  /** The elements that match the selector, including those in open shadow roots. */
  all(selector: string): Element[];
  /** The visible elements that match the selector. */
  shown(selector: string): Element[];
  isShown(element: Element): boolean;
  /** Whether the element's content is visible. False for a zero-size box that clips it, or a closed `<details>`. */
  showsContent(element: Element): boolean;
  /** Whether only a closed `<details>` hides the element. */
  isFolded(element: Element): boolean;
  /** The element's parent in the rendered tree, across slots, shadow roots and frames. */
  parentOf(element: Element): Element | undefined;
  /** Like `closest`, but across shadow roots. Never returns `body`, whose classes describe the whole page. */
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

/** The text of one text node, or the text that a select or a submit button shows. */
export interface Piece {
  text: string;
  shownAs: string;
  holder: Element;
  line: BlockLine;
}

/** A line of visible text (see `Line`), with the DOM elements that it was read from. */
export interface BlockLine {
  index: number;
  block: Element;
  pieces: Piece[];
  text: string;
}

export interface VisibleText {
  allLines: BlockLine[];
  /** `allLines` without the lines inside frames and form fields. */
  lines: BlockLine[];
  /** The visible non-text elements: images, media, form controls and cross-origin frames. */
  objects: Element[];
  piecesIn(element: Element): Piece[];
}
