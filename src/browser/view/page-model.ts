// The page model: a page's visible content as plain data. `readPageModel` reads it, and pure functions check it. Its
// texts come from the page and may hold secrets, so redact them before they are stored or shown.

import { plainText } from '../../system/plain-text.ts';

export interface PageModel extends Structure {
  url: string;
  title: string;
  isHtml: boolean;
  /** All of the visible text, in reading order. */
  lines: Line[];
  appearance: Appearance;
}

export interface Structure {
  landmarks: Landmark[];
  headings: Heading[];
  forms: Form[];
  /** All form fields. A field's `within` holds the id of its form. */
  fields: Field[];
  /** All buttons, including links that are styled as buttons. */
  buttons: Button[];
  tables: Container[];
  columns: Column[];
  lists: List[];
}

/** A kind of area that text or an element can be in. `create-dom.ts` has the selectors. */
export type Region =
  | 'main'
  /** The parts that all pages share: the header, menus, sidebar and footer. */
  | 'layout'
  | 'menuItem'
  | 'dialog'
  | 'alert'
  /** Temporary UI, such as dialogs, toasts, cookie banners and pagination. */
  | 'transient'
  | 'heading'
  /** A list item, table cell, term or label. Text there is data rather than a message to the visitor. */
  | 'item'
  /** A row of one of the page's `lists`. */
  | 'row'
  | 'link'
  | 'button'
  | 'form'
  | 'field'
  /** User-written or quoted text, such as a comment or a code sample. */
  | 'writing'
  /** Rendered Markdown and the like. */
  | 'prose'
  | 'code'
  /** A frame of the same origin. Only its text is read. */
  | 'frame'
  /** A closed `<details>`. */
  | 'folded';

export interface Located {
  regions: Region[];
}

/** The visible text of one block, up to a line break. Its `regions` are those that hold all of the text. */
export interface Line extends Located {
  text: string;
  /** The text after CSS `text-transform`, if that differs from `text`. */
  shownAs?: string;
  /** No space separates it from the previous line, as in `$<b style="display: inline-block">12</b>`. */
  isAttached?: boolean;
  /** The parts of the line that are in additional regions, such as a link inside a sentence. */
  spans?: (Located & { text: string })[];
  /** The index in `lines` of this line's label: its table column's header, or the `<dt>` before it. */
  label?: number;
  isStyledAsError?: boolean;
}

export interface PageElement extends Located {
  name: string;
  /** The path of tags to the element from the nearest landmark or form, such as `main div h1`. */
  place: string;
  /** The ids of the landmarks, forms and tables around it, the outermost first. */
  within: number[];
}

export interface Container extends PageElement {
  id: number;
}

interface Form extends Container {
  /** False for a form that is only a button, such as Delete. */
  hasFields: boolean;
}

export interface Landmark extends Container {
  kind: 'main content' | 'navigation' | 'header' | 'footer' | 'sidebar';
}

interface Heading extends PageElement {
  level: number;
  /** The heading's full text. `name` leaves out the counters and buttons that a heading may hold. */
  text: string;
}

export interface Button extends PageElement {
  /** An identifier that survives rewording: the element's `name` attribute, id, test id or target URL. */
  handle?: string;
  /** The text of the heading above the element. Undefined in list rows and in the shared layout. */
  section?: string;
  /** Whether the element's name may be its current value, as with a dropdown button. */
  showsValue?: boolean;
}

export interface Field extends Button {
  /** The input type, such as `text` or `select-one`. It is `label` for a custom widget that was found by its label. */
  type: string;
  /** The field's value. Empty for a password, and for an unchecked checkbox or radio button. */
  value: string;
  /** How many options of a select have a value. */
  optionCount?: number;
}

export interface Column extends PageElement {
  /** The column's position in its table, from 0. */
  index: number;
  /** The number of cells in the header row, counting each `colspan`. */
  rowLength: number;
}

/** A list or table body that has rows. */
export interface List extends PageElement {
  isTable: boolean;
  /** A selector that matches the list's rows, if their markup has an id or a class to select them by. */
  rowSelector?: string;
  rowCount: number;
  /** The cell texts of the first rows. A list item is one cell. A cell with only an image or a control is null. */
  rows: (string | null)[][];
}

/** Facts about the page that need its computed styles and element positions. */
export interface Appearance {
  /** The page shows an image, a form control or a cross-origin frame. */
  hasObjects: boolean;
  /** The page shows its header or menus, but its main content area is empty. */
  hasEmptyContentArea: boolean;
  hasEmptyIframe: boolean;
  /** An image has not loaded. It may only be lazy or slow. */
  hasUnloadedImages: boolean;
  /** The state of the page's CSS. `lost` means that it expects a stylesheet, but has the browser's default look. */
  styles: 'applied' | 'none' | 'lost';
  coveredBy?: 'empty layer' | 'menu';
  /** Short texts that stand alone on the screen, as "Loading…" does. */
  notices: string[];
  /** The lines of text inside each spinner or skeleton that stands alone on the screen. */
  spinners: string[][];
  /** The page has the markup of an article, a manual or a discussion, such as a date or a code sample. */
  looksLikeWriting: boolean;
  hasParagraphs: boolean;
  /** The page has a `noindex` robots tag, or an element with a class or id such as `not-found`. */
  isMarkedMissing: boolean;
}

/** Whether the line or element is in any of the regions. */
export function isIn(located: Located, ...regions: Region[]): boolean {
  return regions.some((region) => located.regions.includes(region));
}

/** Whether the line, or a piece of it, is in any of the regions. */
export function isPartlyIn(line: Line, ...regions: Region[]): boolean {
  return [line, ...(line.spans ?? [])].some((piece) => isIn(piece, ...regions));
}

/** The lines of the document itself, without its frames and the values of its fields. */
export function documentLines({ lines }: PageModel): Line[] {
  return lines.filter((line) => !isIn(line, 'frame', 'field'));
}

/** The page's visible text as two one-line strings: as written in the DOM, and after CSS `text-transform`. */
export function textsOf({ lines }: PageModel): string[] {
  const joined = (spell: (line: Line) => string): string =>
    plainText(lines.map((line) => (line.isAttached ? '' : ' ') + spell(line)).join(''));
  return [joined(({ text }) => text), joined(({ text, shownAs = text }) => shownAs)];
}
