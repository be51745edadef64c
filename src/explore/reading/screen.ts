// What `explore` sees of a page. Its targets avoid the page's wording where they can, so that a rewording breaks no flow.
import type { ElementQuery, Step } from '../../flows/files/steps.ts';

export interface Screen {
  heading: string;
  forms: Form[];
  pressables: Pressable[];
  /** The texts that have the replay's `{unique}`. */
  sightings: Sighting[];
  /** The short texts with a digit that stand outside all rows, such as a total. */
  figures: { target: ElementQuery; text: string }[];
  /** The headers of its tables. */
  columns: string[];
  search?: { target: ElementQuery; isInForm: boolean };
  /** The texts that are styled or announced as errors. */
  errors: string[];
  /** Whether the markup of a typed text has become an element. */
  hasTypedMarkup: boolean;
}

export interface Form {
  fields: Field[];
  /** The buttons that may send it, the default one first. */
  buttons: (Pressable & { isDisabled: boolean })[];
  /** A `<form>` element, and not only fields beside a button. */
  isReal: boolean;
  /** Its `action` attribute. */
  action: string;
}

/** A form, and the steps that lead to it. */
export interface FoundForm {
  way: Step[];
  route: string;
  form: Form;
  /** Whether the page has it without a press, and has no other before it. */
  isMain: boolean;
}

export interface Field {
  /** Its `name`, or else its id or label. */
  key: string;
  label: string;
  target: ElementQuery;
  /** An input's type, or `long`, `select`, `multiple` or `dropdown`. A dropdown is a select that a script draws. */
  type: string;
  /** `true` or `false` for a checkbox. */
  value: string;
  isRequired: boolean;
  /** For a select or a radio group: the values that can be chosen. */
  options: string[];
  limits: { min?: number; max?: number; maxLength?: number; takesDecimals: boolean };
  /** The complaint that the page or the browser has about its value. */
  error?: string;
}

/** A link, a button, or a row that reacts to a click. */
export interface Pressable {
  target: ElementQuery;
  name: string;
  /** Its id, classes and address, which may say what it does. */
  hints: string;
  href?: string;
  /** The text of the row that it is in. */
  row?: string;
  isInLayout: boolean;
  isInDialog: boolean;
  /** It sends a form that has fields. */
  sendsFields: boolean;
}

export interface Sighting {
  text: string;
  row?: { target: ElementQuery; text: string };
  /** The link that the text is in, or the row if that reacts to a click. */
  opener?: ElementQuery;
}
