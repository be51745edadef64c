// A page's content in the detail that a comparison needs. `readContent` reads it.

import type { Located } from './page-model.ts';

export interface Content {
  /** Everything that the page shows or offers, in reading order. */
  items: Item[];
  /** Every run of similar elements, an inner one before the one around it. Only some of them list data. */
  groups: Group[];
  /** The text of closed `<details>` and of tabs that are not selected. */
  foldedText: string;
}

export interface Item extends Located {
  /** A `text` is one line. A `gauge` is a progress bar or a meter, and an `icon` is a picture that has no address. */
  kind: 'text' | 'tooltip' | 'gauge' | 'image' | 'icon' | 'link' | 'button' | 'field' | 'form';
  /** The line's text, or what the element is called. */
  text: string;
  /** Where it is in the markup, such as `#summary div.total span`. */
  slot: string;
  /** The texts of the line's text nodes, if there are several. */
  pieces?: string[];
  /** The line of text in or beside an item that is no text itself. */
  line?: string;
  /** Its column's header, its term, or for a bare number the words beside it. */
  label?: string;
  /** The markup says that `label` names this value. */
  isLabelled?: boolean;
  /** A link's target, an image's source or a form's action. */
  address?: string;
  /** A control's `name` attribute. */
  name?: string;
  /** The type of a field, or of a form's button. */
  type?: string;
  /** A control's state and limits, such as `value`, `checked` and `maxlength`. Those that are not set are left out. */
  state?: Record<string, string>;
  options?: Option[];
  isHidden?: boolean;
  /** The link or tab is marked as the one that is shown. */
  isCurrent?: boolean;
  isBroken?: boolean;
  /** The image is as small as an icon. */
  isSmall?: boolean;
  isStyledAsError?: boolean;
  /** What the browser draws before the list item that the line is in. */
  marker?: 'number' | 'bullet';
}

export interface Option {
  value: string;
  label: string;
  isSelected?: boolean;
}

export interface Group {
  /** Where it is in the markup, as `Item.slot`. */
  slot: string;
  /** The tag of its rows. */
  rowTag: string;
  /** A table's column headers. */
  columns?: string[];
  rows: GroupRow[];
}

export interface GroupRow {
  /** The row holds the items from `start` up to, but not including, `end`. */
  start: number;
  end: number;
  /** The classes of the row and of the elements in it. They often show a state, such as `overdue`. */
  classes?: string[];
}
