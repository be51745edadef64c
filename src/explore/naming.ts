// Names a form by its address and fields, which stay when the page is reworded.
import { screenOf } from '../compare/probe.ts';
import { choosesScreen, isId, parametersOf, segmentsOf } from '../config/address-parts.ts';
import { wordsIn } from './forms/safety.ts';
import type { FoundForm } from './reading/screen.ts';

const ONLY_SAYS_HOW = /^(add|new|create|edit|change|update|index|form|php|aspx?|html?|admin|api)$/;

/** The same for the pages of two records of one kind. */
export function screenAt(route: string): string {
  return screenOf(route.replace(/[\w-]+/g, (part) => (looksRandom(part) ? '1' : part)));
}

/** A short id such as `qDtD_CYjywY` has no digit to tell it by. Unlike camel case, it has capitals side by side. */
function looksRandom(part: string): boolean {
  return part.length >= 8 && /[a-z]/.test(part) && /[A-Z]{2}|[A-Z][_-]|\d[a-z]+\d|[A-Z][a-z]?[A-Z\d]/.test(part);
}

/** The end of the names of the form's flows, such as `helpdesk-ticket`. */
export function nameOf({ route, form, isMain }: FoundForm): string {
  const ofField = isMain ? [] : plainWords(form.fields[0]?.key ?? '').slice(-2);
  return [...new Set([...wordsOfRoute(route).slice(-3), ...ofField])].join('-').slice(-50).replace(/^-/, '') || 'home';
}

/** What the form is about, for a title. */
export function nounOf({ route, form, isMain }: FoundForm): string {
  const [first] = isMain ? [] : plainWords(form.fields[0]?.key ?? '');
  return (first ?? wordsOfRoute(route).at(-1) ?? 'record').replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^su])s$/, '');
}

function wordsOfRoute(route: string): string[] {
  const values = parametersOf(route).flatMap((parameter) =>
    choosesScreen(parameter) || /^[a-z_]+$/i.test(parameter[1]) ? parameter[1] : [],
  );
  const words = [...segmentsOf(route), ...values]
    .filter((part) => !isId(part) && !looksRandom(part))
    .flatMap(plainWords);
  return words.filter((word) => !ONLY_SAYS_HOW.test(word));
}

function plainWords(text: string): string[] {
  return wordsIn(text).match(/[\p{L}]{2,}/gu) ?? [];
}
