// Judges a link, button, field, form or picture that both versions have.

import { canonical, patternOf } from './addresses.ts';
import { type Change, type Context, type ControlChange, fromTo, nameOf, placeOf, quote, warning } from './change.ts';
import { canBeOpened } from './changed-links.ts';
import { keepsMembers } from './files.ts';
import { isFoldedAway } from './lookups.ts';
import { TOKEN, TOKEN_NAME } from './normalize.ts';
import { optionChanges } from './option-rules.ts';
import { addressChange } from './parameters.ts';
import { changedValue, isOnlyReformatted, isSameText } from './values.ts';
import { type Entry, isInLayout } from './view.ts';

const FLAGS = ['checked', 'required', 'disabled', 'readonly', 'pressed'];

export function controlChanges(before: Entry, after: Entry, context: Context): Change[] {
  const changes = [
    ...(before.kind === 'image' || before.kind === 'icon' ? pictureChanges(before, after, context) : []),
    ...(before.kind === 'link' || before.kind === 'form' ? targetChanges(before, after, context) : []),
    ...stateChanges(before, after),
    ...optionChanges(before, after, context),
  ];
  if (before.type === 'password' && after.type === 'text')
    changes.push({
      kind: 'state',
      severity: 'error',
      message: `${nameOf(before)} no longer hides what is typed`,
      detail: 'type',
    });
  if (!before.isHidden && after.isHidden) changes.push(hiddenChange(before, after, context));
  return changes.map(({ detail, ...change }) => ({
    ...change,
    place: [controlPlaceOf(before, context), detail].filter(Boolean).join(' '),
    before: [before],
    after: [after],
  }));
}

/** A control's place holds its name or its target, unless it is repeated in each row. */
export function controlPlaceOf(entry: Entry, context: Context): string {
  const { kind, name, address, text } = entry;
  if (kind === 'image' || kind === 'icon') return placeOf(entry, context);
  const own =
    name ??
    (address && (kind === 'link' || !text) ? targetOf(address) : context.known.isData(text) ? entry.slot : text);
  return context.row ? `${placeOf(entry, context)} ${name?.replace(/\d+/g, '') ?? ''}`.trim() : `${kind} ${own}`;
}

function targetOf(address: string): string {
  const { hostname, protocol } = URL.parse(address) ?? {};
  return hostname || protocol || patternOf(address);
}

/** A control that is hidden where it stood is as good as gone, unless something new may open it. */
function hiddenChange(before: Entry, after: Entry, { row, added, views }: Context): ControlChange {
  const message = `${nameOf(before)} is hidden`;
  // Menus collapse, and a row may show its actions only under the pointer.
  const mayOpen = row || isInLayout(before) || added.some(({ isHidden }) => !isHidden) || isFoldedAway(before, views);
  const isGone = !mayOpen && before.slot === after.slot && /^(link|button)$/.test(before.kind);
  return isGone ? { kind: 'lost', severity: 'error', message } : warning(message);
}

function pictureChanges(before: Entry, after: Entry, { known, views }: Context): ControlChange[] {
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

function targetChanges(before: Entry, after: Entry, { views, row }: Context): ControlChange[] {
  const [from = '', to = ''] = [before.address, after.address];
  // A form with no action is sent to its own page.
  if (canonical(from) === canonical(to) || (from === views.base.route && to === views.head.route)) return [];
  const shown = { label: before.text, ...fromTo(from, to) };
  const message = `${nameOf(before)} leads to ${shown.after}, and led to ${shown.before}`;
  const change = addressChange(from, to);
  if (!change) return [];
  const isJudgedByOpening = before.kind === 'link' && canBeOpened(after, views.head) && canBeOpened(before, views.base);
  // Another site may move its pages. In a row, though, the address is a value of the record.
  const mayHaveMoved = !row && !from.startsWith('/') && !to.startsWith('/');
  const isError = change === 'value' || (change === 'path' && !mayHaveMoved);
  return [{ kind: 'target', severity: isError && !isJudgedByOpening ? 'error' : 'warning', message, shown }];
}

function stateChanges(before: Entry, after: Entry): ControlChange[] {
  const [state, newState] = [before.state ?? {}, after.state ?? {}];
  return Object.keys({ ...state, ...newState }).flatMap((name): ControlChange | [] => {
    const [from = '', to = ''] = [state[name], newState[name]];
    // Only a form with a file field has an encoding.
    if (name === 'encoding' && !(name in state && name in newState)) return [];
    if (isSameText(from, to) || (name === 'value' && isSameValue(before, after, from, to))) return [];
    const shown = { label: before.text || before.name, ...fromTo(from, to) };
    const message = FLAGS.includes(name)
      ? `${nameOf(before)} is ${to ? 'now' : 'no longer'} ${name}`
      : `the ${name} of ${nameOf(before)} is ${to ? quote(shown.after) : 'empty'}, and was ${from ? quote(shown.before) : 'empty'}`;
    const ofValue = name === 'value' && { field: before.text, shift: changedValue(from, to)?.shift };
    return {
      kind: 'state',
      severity: before.type === 'hidden' && keepsMembers(from, to) ? 'warning' : 'error',
      message,
      shown: FLAGS.includes(name) ? undefined : shown,
      detail: name,
      ...ofValue,
    };
  });
}

function isSameValue(before: Entry, after: Entry, from: string, to: string): boolean {
  if (Boolean(before.options) !== Boolean(after.options)) return true;
  // A switch has no value, where a checkbox has `on`.
  if (from === '' || to === '') return before.type === 'checkbox' && from + to === 'on';
  if (TOKEN_NAME.test(before.name ?? '') || (from.includes(TOKEN) && to.includes(TOKEN))) return true;
  // An editor that is not open may keep the minute and the second of a record's time in fields of their own.
  if (before.isHidden && before.type === 'text' && /^[0-5]\d$/.test(from) && /^[0-5]\d$/.test(to)) return true;
  // A hidden address to return to follows the page's own, which may differ.
  if (before.type === 'hidden' && /^(\/|%2F)/.test(from) && /^(\/|%2F)/.test(to)) return true;
  return isOnlyReformatted(from, to);
}
