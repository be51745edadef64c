// Chooses what to enter in a field. A text has its record's mark and its field's name, so it can be told wherever it shows.
import { UNIQUE } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';
import type { Field } from '../reading/screen.ts';
import { ownWordsOf, wordsIn } from './safety.ts';

/** A mark begins with `a`, which sorts a record onto the first page. `needed` is for a record that another belongs to. */
export const MARKS = { own: `aa${UNIQUE}`, twin: `ab${UNIQUE}`, doubled: `ac${UNIQUE}`, needed: `az${UNIQUE}` };
export const OWN: Variant = { mark: MARKS.own, round: 0 };
export const TWIN: Variant = { mark: MARKS.twin, round: 0 };
/** Only markup that is not escaped, and not sanitised either, keeps an event handler. */
export const MARKUP = `<i onclick=${UNIQUE}>x</i> & é'`;
const PASSWORD = 'Plain-pass-47-for-tests!';

const TEXT_KINDS = [
  'phrase',
  'word',
  'email',
  'domain',
  'whole',
  'digits',
  'date',
  'slashed-date',
  'path',
  'time',
  'url',
  'letters',
  'one',
] as const;
/** `keep` leaves the field as it is, and `empty` clears it. */
export type Kind =
  | (typeof TEXT_KINDS)[number]
  | ('decimal' | 'id' | 'phone' | 'colour' | 'dotted-date' | 'other-date')
  | ('choice' | 'other-choice' | 'keep' | 'empty');

/** What a field's name, or a complaint about it, says of its value. The first match wins. */
const SIGNS: [Kind, RegExp][] = [
  ['one', /\b(too (high|large|big|many|much)|exceeds?|at most|less than)\b/],
  ['email', /\be ?mail/],
  ['path', /\bslash|\bpath\b/],
  ['url', /\b(url|website|homepage|link)\b/],
  ['domain', /\b(domain|host ?name)\b/],
  ['colour', /\bcolou?r\b/],
  ['phone', /\b(phone|tel|mobile|fax)\b/],
  ['date', /\b(date|day|due|deadline|birth\w*|yyyy)\b| (at|on)$/],
  ['time', /\btime\b/],
  ['digits', /\b(digits|(account|routing|card) number)\b/],
  ['whole', /\b(whole|integer|quantity|qty|count|age|year|quota|position|zip|postal code|limit)\b/],
  ['decimal', /\b(amount|price|cost|total|hours|minutes|rate|number|numeric)\b/],
  ['word', /\b(slug|code|user ?name|log ?in|identifier|key|letters|spaces|id)\b/],
];
const KIND_OF_TYPE: Record<string, Kind> = {
  email: 'email',
  url: 'url',
  tel: 'phone',
  time: 'time',
  color: 'colour',
};
/** A date, or its pattern. */
const DATE = /\b([\ddm]{1,2}([./])[\ddm]{1,2}\2[\dy]{2,4}|[\dy]{4}-[\dm]{2}-[\dd]{2})\b/i;
/** A record that starts in the future is often hidden until then, and a birthday in the future is refused. */
const IS_PAST = /\b(start\w*|begin\w*|from|since|birth\w*|born|created|published|issued|joined|hired)\b/;

/** What is entered in one field. */
export interface Entry {
  field: Field;
  kind: Kind;
  /** The field's position in its form, which gives each number field its own value. */
  position: number;
}

/** Whose values, and which of them: each edit has a higher `round`. */
export interface Variant {
  mark: string;
  round: number;
}

/** The kinds of value to try in turn. A `complaint` of the app moves the kind that it asks for to the front. */
export function kindsFor(field: Field, complaint = ''): Kind[] {
  const { type, key, label, help = '', value, limits } = field;
  if (isChoice(field)) return ['choice', 'other-choice'];
  if (/^date/.test(type)) return ['date', 'other-date'];
  if (type === 'password') return ['word'];
  if (type === 'number') return limits.takesDecimals ? ['decimal', 'whole', 'one'] : ['whole', 'one'];
  const ofType = KIND_OF_TYPE[type];
  if (ofType) return [ofType];
  if (!/^(text|long|search)$/.test(type)) return [];
  const asked = (text: string): Kind[] =>
    SIGNS.flatMap(([kind, sign]) => (sign.test(wordsIn(text)) ? kind : [])).flatMap((kind) =>
      kind === 'date' ? datesFor(`${complaint} ${label} ${help} ${value}`) : kind,
    );
  const ofValue: Kind[] = /^-?\d+$/.test(value) ? ['whole'] : /^-?\d+\.\d+$/.test(value) ? ['decimal'] : [];
  if (DATE.test(value || help)) ofValue.push(...datesFor(value || help));
  const isShort = (limits.maxLength ?? Infinity) < 20;
  if (/^\S+@\S+/.test(value)) ofValue.push('email');
  const ofName =
    type === 'long'
      ? []
      : [...asked(ownWordsOf(label)), ...asked(ownWordsOf(key)), ...(isShort ? (['letters'] as const) : [])];
  // A help text may only mention a kind in passing, so a phrase is tried before it.
  return [...new Set<Kind>([...asked(complaint), ...ofValue, ...ofName, 'phrase', ...asked(help), ...TEXT_KINDS])];
}

/** The format that a text shows comes first. */
function datesFor(text: string): Kind[] {
  const separator = DATE.exec(text)?.[0].match(/[./]/)?.[0];
  const own: Kind[] = separator ? [separator === '.' ? 'dotted-date' : 'slashed-date'] : [];
  return [...own, 'date', 'slashed-date', 'other-date', 'dotted-date'];
}

export function isChoice({ type }: Field): boolean {
  return /^(select|multiple|radio|dropdown|checkbox)$/.test(type);
}

/** The text to type, the option to choose, or `true` or `false` for a checkbox. Undefined to leave the field. */
export function entered({ field, kind, position }: Entry, { mark, round }: Variant): string | undefined {
  const { type, value, options, limits, key } = field;
  if (kind === 'keep') return undefined;
  if (kind === 'empty') return '';
  if (type === 'password') return PASSWORD;
  if (type === 'checkbox') return `${(value === 'false') === (kind === 'choice')}`;
  // An option that is a random id is another one after the next reset, and so is the twin.
  const isSteady = (option: string): boolean =>
    !option.includes(UNIQUE) && !/\d.*[a-f].*\d.*[a-f]|^[\w-]{20,}$/i.test(option);
  const others = options.filter((option) => option !== value);
  const steady = [...others.filter((option) => option.includes(MARKS.needed)), ...others.filter(isSteady)];
  const option = steady[kind === 'choice' ? 0 : 1];
  if (kind === 'choice' || kind === 'other-choice')
    return type === 'dropdown' ? `${Number(kind !== 'choice')}` : option;

  const noun = /[a-z]{2,12}(?=[^a-z]*$)/.exec(wordsIn(key))?.[0] ?? 'text';
  const letter = String.fromCharCode(97 + (position % 26));
  const name = noun + letter;
  const word = `${mark}${round > 0 ? 'new'.repeat(round) : ''}${name}`;
  const whole = Math.min(
    Math.max(13 + 4 * position + 2 * round + (mark === MARKS.twin ? 40 : 0), limits.min ?? 0),
    limits.max ?? Infinity,
  );
  const year = IS_PAST.test(`${ownWordsOf(key)} ${wordsIn(field.label)}`) === (kind === 'other-date') ? 2031 : 2021;
  const day = `${year}-03-${10 + ((position + round) % 18)}${type === 'datetime-local' ? 'T10:30' : ''}`;
  // With the same number for both, it does not matter whether the day or the month comes first.
  const both = `0${1 + ((position + round) % 9)}`;
  return {
    phrase: `${mark} ${round > 0 ? 'new '.repeat(round) : ''}${noun} ${letter.toUpperCase()}`,
    word,
    letters: (limits.maxLength ?? Infinity) >= 10 ? mark : `qz${name}`.slice(round, round + (limits.maxLength ?? 2)),
    email: `${word}@example.com`,
    domain: `${word}.example.com`,
    // An app may fetch the address. This one does not exist.
    url: `https://${word}.example.com/`,
    path: `/${word}/`,
    phone: `415555${`01${whole}`.slice(-4)}`,
    digits: `1234567${`0${whole}`.slice(-2)}`,
    whole: `${whole}`,
    one: '1',
    id: `${2 + (position % 4)}`,
    decimal: whole === limits.max ? `${whole}` : `${whole}.25`,
    date: day,
    'other-date': day,
    'slashed-date': `${both}/${both}/${year}`,
    'dotted-date': `${both}.${both}.${year}`,
    colour: `#3366${10 + (whole % 90)}`,
    time: `10:${10 + (whole % 50)}`,
  }[kind];
}

/** Gives another value for an entry. */
export type Change = (value: string, entry: Entry) => string;

export function stepsToEnterAll(entries: Entry[], variant: Variant, change: Change = (value) => value): Step[] {
  return inTabs(entries, (entry) => {
    const value = entered(entry, variant);
    return value === undefined ? [] : stepsToEnter(entry.field, change(value, entry));
  });
}

/** The steps for each item, with a click wherever the next field is in another tab. */
export function inTabs<Item extends { field: Field }>(items: Item[], stepsFor: (item: Item) => Step[]): Step[] {
  let open: Field['opener'];
  return items.flatMap((item) => {
    const [steps, { opener }] = [stepsFor(item), item.field];
    if (steps.length === 0 || !opener || Bun.deepEquals(opener, open)) return steps;
    open = opener;
    return [{ click: opener }, ...steps];
  });
}

export function stepsToEnter({ type, target, key, suggests }: Field, value: string): Step[] {
  if (type === 'checkbox') return [value === 'true' ? { check: target } : { uncheck: target }];
  if (type === 'radio') return [{ check: radioOf(key, value) }];
  if (type === 'dropdown') return [{ click: target }, { click: { role: 'option', nth: Number(value) } }];
  if (/^(select|multiple)$/.test(type)) return [{ select: target, value }];
  return [{ fill: target, value }, ...(suggests ? [{ press: target, value: 'Tab' }] : [])];
}

/** The expectation that a field has the value that it has now. There is none for a value that cannot be read back. */
export function expectationOf({ type, target, key, value }: Field): Step[] {
  if (type === 'checkbox') return [{ expect: 'checked', target, value }];
  if (type === 'radio') return value ? [{ expect: 'checked', target: radioOf(key, value) }] : [];
  return /^(password|dropdown|file)$/.test(type) || (type === 'multiple' && !value)
    ? []
    : [{ expect: 'value', target, value }];
}

function radioOf(name: string, value: string): { css: string } {
  return { css: `[name=${JSON.stringify(name)}][value=${JSON.stringify(value)}]` };
}
