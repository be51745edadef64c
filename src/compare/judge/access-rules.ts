// Judges how the two versions answered, apart from what they show: status, redirect, sign-in and faults.

import { blankPage } from '../../checks/blank-page.ts';
import { applyRules } from '../../checks/looks-broken/rules.ts';
import { type Failure, isError } from '../../results/failure.ts';
import { findingId } from '../../results/finding-id.ts';
import type { Capture } from '../capture.ts';
import { type Change, quote } from './change.ts';
import { withoutTimestamps } from './normalize.ts';
import { addressChange } from './parameters.ts';
import type { View, Views } from './view.ts';

/** A page with content has at least this many entries more than a refusal has. */
const ENTRIES_OF_A_PAGE = 3;

/** How the answers differ, if they do so much that their content is not worth comparing. */
export function accessChange(views: Views): Change | undefined {
  const [base, head] = [views.base.capture, views.head.capture];
  const [before, after] = [answerOf(base), answerOf(head)];
  const change = (place: string, message: string, severity: Change['severity'] = 'error'): Change => {
    return { kind: 'access', severity, message, place, isGeneric: true, shown: { before, after } };
  };
  if (before !== after) {
    // A 404 may hide a private record, so only a server's error counts as fixed.
    const isFixed = isOpen(head) && (base.status === 0 || base.status >= 500);
    const severity = isFixed || (isRefused(base) && isRefused(head)) ? 'warning' : 'error';
    return change(
      head.asksToSignIn ? 'sign-in' : `HTTP ${isOpen(head) ? 200 : head.status}`,
      `the page ${after}, and before it ${inThePast(before)}`,
      severity,
    );
  }
  if (base.asksToSignIn) return undefined;
  const [type, newType] = [typeOf(base), typeOf(head)];
  if (type !== newType)
    return { ...change('type', `the answer is ${newType}, and was ${type}`), shown: { before: type, after: newType } };
  return undefined;
}

/** Whether the head ends on another address. With the same data there, the page has only moved. */
export function redirectChange({ base, head }: Views, ofContent: Change[]): Change | undefined {
  // A changed link opens another address on each version. Where either ends is then judged by its content.
  if (openedRouteOf(base) !== openedRouteOf(head)) return undefined;
  const moved = addressChange(base.route, head.route);
  if (moved !== 'path' && moved !== 'value') return undefined;
  const isOtherPage =
    base.entries.length === 0 || ofContent.some(({ kind, severity }) => kind !== 'target' && severity === 'error');
  const message = `the page ends on ${head.route}, and ended on ${base.route}`;
  const shown = { before: base.route, after: head.route };
  return {
    kind: 'access',
    severity: isOtherPage ? 'error' : 'warning',
    message,
    place: 'redirect',
    isGeneric: true,
    shown,
  };
}

/** Whether the head shows an error screen, or nothing, where the base shows a page. */
export function brokenChange({ base, head }: Views): Change | undefined {
  const [before, after] = [violationsOf(base.capture), violationsOf(head.capture)];
  const [added, gone] = [onlyIn(after, before), onlyIn(before, after)];
  const found = added ?? gone;
  if (!found) return undefined;
  if (!added && (before.has('forbiddenPage') || before.has('missingPage'))) {
    // Either the refusal is reworded, which comparing the content will show, or the page now opens.
    if (head.entries.length < base.entries.length + ENTRIES_OF_A_PAGE) return undefined;
    const message = `the page opens, and before it said ${quote(found.quote ?? found.message)}`;
    return { kind: 'access', severity: 'error', message, place: 'opens', isGeneric: true };
  }
  const message = added ? uncapitalized(found.message) : `this fault is gone: ${found.message}`;
  return {
    kind: 'broken',
    severity: added ? 'error' : 'warning',
    message,
    place: found.key,
    isGeneric: found.isGeneric,
  };
}

export function faultChanges({ base, head }: Views): Change[] {
  const byId = ({ capture, normalize }: View): Map<string, Failure> =>
    new Map(capture.faults.map((fault) => [findingId(normalize(fault.key)), fault]));
  const [before, after] = [byId(base), byId(head)];
  const changeOf = (fault: Failure, view: View, message: string, isNew: boolean): Change => ({
    kind: 'fault',
    severity: isNew && isError(fault) ? 'error' : 'warning',
    message: `${message}: ${fault.message}`,
    place: view.normalize(fault.key),
    isGeneric: fault.isGeneric,
    shown: isNew ? { after: fault.message } : undefined,
    evidence: fault.evidence,
  });
  return [
    ...[...after].flatMap(([id, fault]) => (before.has(id) ? [] : changeOf(fault, head, 'there is a new fault', true))),
    ...[...before].flatMap(([id, fault]) => (after.has(id) ? [] : changeOf(fault, base, 'this fault is gone', false))),
  ];
}

function answerOf({ status, asksToSignIn }: Capture): string {
  if (asksToSignIn) return 'asks for a sign-in';
  // 200 and 304 are the same to a visitor.
  return status === 0 ? 'does not load' : status < 400 ? 'opens' : `answers ${status}`;
}

function inThePast(answer: string): string {
  return answer.replace(/^does/, 'did').replace(/^(\w+)s\b/, '$1ed');
}

function isOpen({ status, asksToSignIn }: Capture): boolean {
  return status > 0 && status < 400 && !asksToSignIn;
}

function isRefused({ status, asksToSignIn }: Capture): boolean {
  return asksToSignIn || status === 401 || status === 403;
}

function typeOf({ page, file }: Capture): string {
  return page ? 'a page' : (file?.contentType.split(';')[0]?.trim() ?? 'empty');
}

function openedRouteOf({ capture, normalize }: View): string {
  return withoutTimestamps(normalize(capture.openedUrl)) || '/';
}

type Violations = Map<string, Pick<Failure, 'message' | 'key' | 'isGeneric' | 'quote'>>;

/** Bad values are left out, since comparing the texts finds them more surely. */
function violationsOf({ page, status }: Capture): Violations {
  if (!page || status >= 400) return new Map();
  const blank = blankPage(page);
  return new Map(blank ? [['blank', blank]] : applyRules(page, ['badValues']).map(({ rule, found }) => [rule, found]));
}

function onlyIn(violations: Violations, others: Violations) {
  return [...violations].find(([rule]) => !others.has(rule))?.[1];
}

function uncapitalized(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
