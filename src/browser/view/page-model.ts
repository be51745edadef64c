// What a page shows, as plain data. `readPageModel` gathers it in one call, and pure rules judge it.
// Its texts are the page's own and may hold secrets, so redact them before they are stored or shown.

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
  /** A form's fields have its id in `within`. */
  fields: Field[];
  /** Includes the links that are drawn as buttons. */
  buttons: Button[];
  tables: Container[];
  columns: Column[];
  lists: List[];
}

/** A kind of area that text or an element can be in. `create-dom.ts` has the selectors. */
export type Region =
  | 'main'
  /** What all pages share: the header, menus, sidebar and footer. */
  | 'layout'
  | 'menuItem'
  | 'dialog'
  | 'alert'
  /** What comes and goes by itself, such as dialogs, toasts, cookie banners and pagination. */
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
  /** What people wrote or quoted, such as a comment or a code sample. */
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
  /** The text as `text-transform` shows it, if that differs. */
  shownAs?: string;
  /** No space separates it from the previous line, as in `$<b style="display: inline-block">12</b>`. */
  isAttached?: boolean;
  /** The pieces that are in further regions, such as a link inside a sentence. */
  spans?: (Located & { text: string })[];
  /** The index of the line that labels this one: its column's heading, or the term that it describes. */
  label?: number;
  isStyledAsError?: boolean;
}

export interface PageElement extends Located {
  name: string;
  /** The tags that lead to it from the nearest landmark or form, such as `main div h1`. */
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
  /** All of its text. Its `name` leaves out the counters and buttons that a heading may hold. */
  text: string;
}

export interface Button extends PageElement {
  /** What identifies it whatever its wording: its `name` attribute, id, test id or address. */
  handle?: string;
  /** The heading above it. Missing in rows and in the layout. */
  section?: string;
  /** Its name may be the current value, as with a dropdown. */
  showsValue?: boolean;
}

export interface Field extends Button {
  /** Such as `text` or `select-one`. A field that a script draws is known only by its label, and has the type `label`. */
  type: string;
  /** Empty for a password, and for a box that is not checked. */
  value: string;
  /** How many options of a select have a value. */
  optionCount?: number;
}

export interface Column extends PageElement {
  /** Its index in the rows of its table. */
  index: number;
  /** How many cells its own row spans. */
  rowLength: number;
}

/** A list or table body that has rows. */
export interface List extends PageElement {
  isTable: boolean;
  /** A selector that matches its rows, if its markup has a distinctive one. */
  rowSelector?: string;
  rowCount: number;
  /** The cells of its first rows. A list item is one cell. A cell that holds only a picture or a control is null. */
  rows: (string | null)[][];
}

/** What can only be measured inside the page, from its styles and geometry. */
export interface Appearance {
  /** It shows a picture, a control or another site's frame. */
  hasObjects: boolean;
  /** The layout is there, and the place for the content is empty. */
  hasEmptyContentArea: boolean;
  hasEmptyIframe: boolean;
  /** An image has not loaded. It may only be lazy or slow. */
  hasUnloadedImages: boolean;
  /** `lost`: it was written for a stylesheet, and has the browser's default look. */
  styles: 'applied' | 'none' | 'lost';
  coveredBy?: 'empty layer' | 'menu';
  /** Short texts that stand alone on the screen, as "Loading…" does. */
  notices: string[];
  /** The lines of text inside each spinner or skeleton that stands alone on the screen. */
  spinners: string[][];
  /** It has the markup of an article, a manual or a discussion, such as a date or a code sample. */
  looksLikeWriting: boolean;
  hasParagraphs: boolean;
  /** It has `noindex`, or a class or id such as `not-found`. */
  isMarkedMissing: boolean;
}

/** Whether it is in any of the regions. */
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

/** The visible text on one line, in both spellings: as it is written, and as `text-transform` shows it. */
export function textsOf({ lines }: PageModel): string[] {
  const joined = (spell: (line: Line) => string): string =>
    plainText(lines.map((line) => (line.isAttached ? '' : ' ') + spell(line)).join(''));
  return [joined(({ text }) => text), joined(({ text, shownAs = text }) => shownAs)];
}
