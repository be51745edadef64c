// What `explore` sees of a page. Its targets avoid the page's wording where they can, so that a rewording breaks no flow.
import type { ElementQuery } from '../../flows/files/steps.ts';

export const ERRORS = '[class*=error i], [id*=error i], [class*=danger i]:not(a, button, input)';

export interface Screen {
  /** The forms that may change data. */
  forms: Form[];
  /** The selects that stand in no such form. */
  filters: Control[];
  search?: Control;
  pressables: Pressable[];
  /** The texts that have the replay's `{unique}`. */
  sightings: Sighting[];
  /** The short texts with a digit that stand outside all rows, such as a total. */
  figures: { target: ElementQuery; text: string }[];
  /** The headers of its tables. */
  columns: string[];
  /** The texts that are styled or announced as errors. */
  errors: string[];
  /** Whether the markup of a typed text has become an element. */
  hasTypedMarkup: boolean;
}

export interface Form {
  fields: Field[];
  /** The buttons that may send it, the likeliest first. `isDefault` for the one that Enter presses. */
  buttons: (Pressable & { isDisabled: boolean; isDefault: boolean })[];
  /** A `<form>` element, and not only fields beside a button. */
  isReal: boolean;
  /** Its `action` attribute. */
  action: string;
}

export interface Field {
  /** Its `name`, or else its id or label. */
  key: string;
  label: string;
  /** Its placeholder, and the other text beside it. */
  help?: string;
  target: ElementQuery;
  /** The tab or the fold that has to be opened before the field shows. */
  opener?: ElementQuery;
  /** An input's type, or `long`, `select`, `multiple` or `dropdown`. A dropdown is a select that a script draws. */
  type: string;
  /** `true` or `false` for a checkbox. */
  value: string;
  isRequired: boolean;
  /** It shows suggestions while it has the focus, which may cover other fields. */
  suggests?: true;
  /** For a select or a radio group: the values that can be chosen. A record of the replay's own goes by its label. */
  options: string[];
  limits: { min?: number; max?: number; maxLength?: number; takesDecimals: boolean };
  /** The complaint that the page or the browser has about its value. */
  error?: string;
}

/** A field that chooses what a list shows, or what is done to its ticked rows. */
export interface Control extends Pick<Field, 'target' | 'label' | 'value' | 'options'> {
  /** Whether its form has a button that applies it. */
  hasButton: boolean;
}

/** A link, a button, a switch, or a row that reacts to a click. */
export interface Pressable {
  target: ElementQuery;
  name: string;
  /** Its id, classes and address, which may say what it does. */
  hints: string;
  href?: string;
  /** Its markup asks for a confirmation, or for another method than GET. */
  acts: boolean;
  /** The row that it is in, and a selector for rows of that kind. */
  row?: { text: string; css: string };
  /** It is that row itself. */
  isRow: boolean;
  opensMenu: boolean;
  isInLayout: boolean;
  /** It sends a form that has fields. */
  sendsFields: boolean;
  /** It stands in a form with a field to type in, as an editor's buttons do. */
  isAmongFields: boolean;
}

export interface Sighting {
  text: string;
  /** `box` is the checkbox that picks the row for a bulk action. */
  row?: { target: ElementQuery; text: string; box?: ElementQuery };
  /** The link that the text is in, or the row if that reacts to a click. */
  opener?: ElementQuery;
  /** That link's address. */
  href?: string;
}
