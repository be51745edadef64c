// Judges a link, button, field, form or picture that both versions have.

import type { Option } from '../../browser/view/content-model.ts';
import { shortList } from '../../system/text.ts';
import { canonical, patternOf } from './addresses.ts';
import { type Change, type Context, fromTo, nameOf, placeOf, quote } from './change.ts';
import { canBeOpened } from './changed-links.ts';
import { TOKEN, TOKEN_NAME } from './normalize.ts';
import { Pairing } from './pairing.ts';
import { addressChange } from './parameters.ts';
import { badValueIn } from './text-rules.ts';
import { changedValue, isSameText, readValues } from './values.ts';
import type { Entry } from './view.ts';
import { phraseOf } from './words.ts';

const FLAGS = ['checked', 'required', 'disabled', 'readonly', 'pressed'];

type Finding = Pick<Change, 'kind' | 'severity' | 'message' | 'shown' | 'detail'>;

export function controlChanges(before: Entry, after: Entry, context: Context): Change[] {
  const findings = [
    ...(before.kind === 'image' || before.kind === 'icon' ? pictureFindings(before, after, context) : []),
    ...(before.kind === 'link' || before.kind === 'form' ? targetFindings(before, after, context) : []),
    ...stateFindings(before, after),
    ...(before.options && after.options ? optionFindings(before, before.options, after.options, context) : []),
  ];
  if (before.type === 'password' && after.type === 'text')
    findings.push({
      kind: 'state',
      severity: 'error',
      message: `${nameOf(before)} no longer hides what is typed`,
      detail: 'type',
    });
  if (!before.isHidden && after.isHidden) findings.push(warning(`${nameOf(before)} is hidden`));
  return findings.map(({ detail, ...finding }) => ({
    ...finding,
    place: [controlPlaceOf(before, context), detail].filter(Boolean).join(' '),
    before: [before],
    after: [after],
  }));
}

/** A control's place holds its name or its target, unless it is repeated in each row. */
export function controlPlaceOf(entry: Entry, context: Context): string {
  const { kind, name, address, text } = entry;
  if (kind === 'image' || kind === 'icon') return placeOf(entry, context);
  const own = name ?? (address && kind === 'link' ? targetOf(address) : context.known.isData(text) ? entry.slot : text);
  return context.row ? `${placeOf(entry, context)} ${name?.replace(/\d+/g, '') ?? ''}`.trim() : `${kind} ${own}`;
}

function targetOf(address: string): string {
  const { hostname, protocol } = URL.parse(address) ?? {};
  return hostname || protocol || patternOf(address);
}

function warning(message: string): Finding {
  return { kind: 'wording', severity: 'warning', message };
}

function pictureFindings(before: Entry, after: Entry, { known, views }: Context): Finding[] {
  if (after.isBroken && !before.isBroken)
    return [{ kind: 'fault', severity: 'error', message: `${nameOf(before)} no longer loads` }];
  const [hasOtherName, hasOtherSource] = [!isSameText(before.text, after.text), before.address !== after.address];
  const isAnotherOnPage = (): boolean => views.base.entries.some(({ address }) => address === after.address);
  const isValue = hasOtherName
    ? known.areAlternatives(before.text, after.text) ||
      Boolean(before.isLabelled && before.text && after.text && after.address && before.address && hasOtherSource)
    : hasOtherSource && !after.address?.includes(TOKEN) && after.address !== undefined && isAnotherOnPage();
  if (!isValue) return [];
  const shown = hasOtherName ? fromTo(before.text, after.text) : fromTo(before.address ?? '', after.address ?? '');
  const message = `${before.label ? quote(before.label) : 'a picture'} shows ${quote(shown.after)} in place of ${quote(shown.before)}`;
  return [{ kind: 'value', severity: 'error', message, shown: { label: before.label, ...shown } }];
}

function targetFindings(before: Entry, after: Entry, { views }: Context): Finding[] {
  const [from = '', to = ''] = [before.address, after.address];
  // A form with no action is sent to its own page.
  if (canonical(from) === canonical(to) || (from === views.base.route && to === views.head.route)) return [];
  const shown = { label: before.text, ...fromTo(from, to) };
  const message = `${nameOf(before)} leads to ${shown.after}, and led to ${shown.before}`;
  const change = addressChange(from, to);
  if (!change) return [];
  const isJudgedByOpening = before.kind === 'link' && canBeOpened(after, views.head) && canBeOpened(before, views.base);
  const isExternal = !from.startsWith('/') && !to.startsWith('/');
  const isError = change === 'value' || (change === 'path' && !isExternal);
  return [{ kind: 'target', severity: isError && !isJudgedByOpening ? 'error' : 'warning', message, shown }];
}

function stateFindings(before: Entry, after: Entry): Finding[] {
  const [state, newState] = [before.state ?? {}, after.state ?? {}];
  return Object.keys({ ...state, ...newState }).flatMap((name): Finding | [] => {
    const [from = '', to = ''] = [state[name], newState[name]];
    if (isSameText(from, to) || (name === 'value' && isSameValue(before, after, from, to))) return [];
    const shown = { label: before.text || before.name, ...fromTo(from, to) };
    const message = FLAGS.includes(name)
      ? `${nameOf(before)} is ${to ? 'now' : 'no longer'} ${name}`
      : `the ${name} of ${nameOf(before)} is ${to ? quote(shown.after) : 'empty'}, and was ${from ? quote(shown.before) : 'empty'}`;
    return { kind: 'state', severity: 'error', message, shown: FLAGS.includes(name) ? undefined : shown, detail: name };
  });
}

function isSameValue(before: Entry, after: Entry, from: string, to: string): boolean {
  if (Boolean(before.options) !== Boolean(after.options)) return true;
  if (from === '' || to === '') return false;
  if (TOKEN_NAME.test(before.name ?? '') || (from.includes(TOKEN) && to.includes(TOKEN))) return true;
  // An editor that is not open may keep the minute and the second of a record's time in fields of their own.
  if (before.isHidden && before.type === 'text' && /^[0-5]\d$/.test(from) && /^[0-5]\d$/.test(to)) return true;
  // A hidden address to return to follows the page's own, which may differ.
  if (before.type === 'hidden' && /^(\/|%2F)/.test(from) && /^(\/|%2F)/.test(to)) return true;
  const [one, other] = [readValues(from), readValues(to)];
  const isOnlyFormat = one.values.length > 0 && one.values.length === other.values.length && !changedValue(from, to);
  return isOnlyFormat && phraseOf(one.rest) === phraseOf(other.rest);
}

function optionFindings(field: Entry, options: Option[], newOptions: Option[], { known }: Context): Finding[] {
  const { pairs, lost, added } = new Pairing(options, newOptions)
    .byKey(({ value, label }) => `${value} ${label}`)
    .byKey(({ value }) => `=${value}`)
    .byKey(({ label }) => label);
  const labels = (some: Iterable<Option>): string => shortList([...some].map(({ label }) => quote(label)));
  const error = (detail: string, message: string): Finding[] => [{ kind: 'state', severity: 'error', message, detail }];

  const gone = [...lost].filter(({ value }) => value);
  if (gone.length > 0) return error('options', `${nameOf(field)} no longer offers ${labels(gone)}`);
  const selected = options.filter(({ isSelected }) => isSelected);
  const newSelected = newOptions.filter(({ isSelected }) => isSelected);
  const isSelectionKept = pairs.every(([one, other]) => !one.value || one.isSelected === other.isSelected);
  if (!isSelectionKept)
    return error(
      'value',
      `${nameOf(field)} is set to ${labels(newSelected) || 'nothing'}, and was set to ${labels(selected) || 'nothing'}`,
    );

  const renamed = pairs.filter(([one, other]) => one.value && !isSameText(one.label, other.label));
  const isOtherData = ([one, other]: [Option, Option]): boolean =>
    Boolean(badValueIn(other.label, one.label) ?? changedValue(one.label, other.label)) ||
    options.some(({ label }) => label === other.label);
  const isEachRenamed = renamed.length >= 3 && renamed.length === pairs.filter(([{ value }]) => value).length;
  const isEachReplaced =
    isEachRenamed && renamed.every(([one, other]) => !phraseOf(other.label).includes(phraseOf(one.label)));
  const wrong = renamed.find(isOtherData) ?? (isEachReplaced ? renamed[0] : undefined);
  if (wrong) return error('options', `${nameOf(field)} offers ${labels([wrong[1]])} in place of ${labels([wrong[0]])}`);

  // A record that the base left out, or one that is offered twice. A new choice of the app's own is only an addition.
  const isRecord = ({ value, label }: Option): boolean =>
    options.some((option) => option.label === label) || (/^\d+$/.test(value) && known.isData(label));
  const more = [...added].filter(({ value }) => value);
  if (more.some(isRecord)) return error('options', `${nameOf(field)} also offers ${labels(more)}`);
  if (more.length > 0) return [warning(`${nameOf(field)} also offers ${labels(more)}`)];
  const order = pairs
    .map(([one, other]) => [options.indexOf(one), newOptions.indexOf(other)] as const)
    .sort((a, b) => a[0] - b[0]);
  const isReordered = order.some(([, position], index) => position < (order[index - 1]?.[1] ?? 0));
  if (isReordered && options.filter(({ label }) => known.isData(label)).length > Math.max(2, options.length / 2))
    return error('options', `the options of ${nameOf(field)} are in another order`);
  return isReordered || renamed.length > 0
    ? [warning(`the options of ${nameOf(field)} are reworded or reordered`)]
    : [];
}
