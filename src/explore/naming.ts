// Names a form or a control by its address and its fields, which stay when the page is reworded.
import { screenOf } from '../compare/probe.ts';
import { choosesScreen, idsIn, isId, pagesOrSorts, parametersOf, segmentsOf } from '../config/address-parts.ts';
import type { ElementQuery } from '../flows/files/steps.ts';
import { wordsIn } from './forms/safety.ts';
import type { Form, Pressable } from './reading/screen.ts';

interface Named {
  route: string;
  form: Form;
  isMain: boolean;
}

const ONLY_SAYS_HOW = /^(add|new|create|edit|change|update|index|form|list|php|aspx?|html?|api|id)$/;
/** The value of any other parameter may be the key of a record. */
const NAMES_KIND = /^(table|type|kind|model|entity|app|group)$/;

/** The same for the pages of two records of one kind. */
export function screenAt(route: string): string {
  const parameters = parametersOf(route).filter(([name, value]) => value && !pagesOrSorts(name));
  const query = parameters.map(([name, value]) => (isWord(value) ? `${name}=${value}` : name));
  return [screenOf(route.replace(/[\w-]+/g, (part) => (looksRandom(part) ? '1' : part))), ...query.sort()].join(' ');
}

export function recordIdsIn(route: string): string[] {
  const values = parametersOf(route).flatMap(([, value]) => (/^[\w-]+$/.test(value) && value.length > 15 ? value : []));
  return [...idsIn(route), ...[...segmentsOf(route), ...values].filter(looksRandom)];
}

/** Whether a route or a control's name speaks of making something. */
export function saysNew(text: string): boolean {
  return text.trim().startsWith('+') || /\b(add|new|create|reply|write)\b/.test(wordsIn(text));
}

/** Endings for the names of the form's flows, such as `helpdesk-ticket`. The longer ones are for when that is taken. */
export function namesOf({ route, form, isMain }: Named): string[] {
  const [words, ofField] = [wordsOfRoute(route).slice(-3), wordsOfFields(form).slice(0, 2)];
  const values = parametersOf(route).flatMap(([, value]) => (isWord(value) ? plainWords(value) : []));
  return [...(isMain ? [words] : []), [...words, ...ofField], [...words, ...values, ...ofField]].map(joined);
}

export function nameOfAction(route: string, { target, name }: Pressable): string {
  return joined([...wordsOfRoute(route).slice(-2), wordOfControl(target, plainWords(name)[0] ?? 'switch')]);
}

/** What the form is about, for a title. */
export function nounOf({ route, form, isMain }: Named): string {
  // Rails and others name a field after its record, as in `comment[body]`.
  const record = plainWords(/^(\w+)\[/.exec(form.fields[0]?.key ?? '')?.[1] ?? '').at(-1);
  const noun = (isMain ? undefined : (record ?? wordsOfFields(form)[0])) ?? wordsOfRoute(route).at(-1) ?? 'record';
  return noun.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^sua])s$/, '');
}

/** The word of a control's address or id that says what it does. */
export function wordOfControl({ css = '', field = '' }: ElementQuery, otherwise: string): string {
  const handles = [
    field,
    ...[...css.matchAll(/(?<!type|label|title)="([^"?]*)|#([\w-]+)/g)].map(([, value, id]) => value ?? id),
  ];
  const words = plainWords(handles.filter((handle) => !/[=&]/.test(`${handle}`)).join(' '));
  return words.findLast((word) => !/^(php|aspx?|html?|btn|button)$/.test(word)) ?? otherwise;
}

/** A short id such as `qDtD_CYjywY` has no digit to tell it by. Unlike camel case, it has capitals side by side. */
function looksRandom(part: string): boolean {
  return part.length >= 7 && /[a-z]/.test(part) && /[A-Z]{2}|[A-Z][_-]|\d[a-z]+\d|[A-Z][a-z]?[A-Z\d]/.test(part);
}

function isWord(value: string): boolean {
  return /^[a-z_]+$/i.test(value) && !looksRandom(value);
}

function wordsOfRoute(route: string): string[] {
  const values = parametersOf(route).flatMap((parameter) =>
    choosesScreen(parameter) || NAMES_KIND.test(parameter[0]) ? parameter[1] : [],
  );
  const words = [...segmentsOf(route), ...values]
    .filter((part) => !isId(part) && !looksRandom(part))
    .flatMap(plainWords)
    .filter((word) => !ONLY_SAYS_HOW.test(word));
  // In `/admin/tags` that word names a part of the site, and in `/edit?table=admin` a kind of record.
  return words.length > 1 && words[0] === 'admin' ? words.slice(1) : words;
}

function wordsOfFields({ fields }: Form): string[] {
  return plainWords(fields[0]?.key ?? '').filter((word) => !ONLY_SAYS_HOW.test(word));
}

function joined(words: string[]): string {
  return [...new Set(words)].join('-').slice(-50).replace(/^-/, '') || 'home';
}

function plainWords(text: string): string[] {
  return wordsIn(text).match(/[\p{L}]{2,}/gu) ?? [];
}
