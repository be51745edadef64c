// Judges what an action would have sent, and what it asked first.

import { parametersOf } from '../../config/address-parts.ts';
import type { HeldRequest } from '../capture.ts';
import { patternOf } from './addresses.ts';
import { type Change, fromTo, quote } from './change.ts';
import { keepsMembers, parseJson } from './files.ts';
import { summaryOf } from './lookups.ts';
import { withoutTimestamps } from './normalize.ts';
import { areEquallyMany, Pairing } from './pairing.ts';
import { type Parameters, parameterChanges } from './parameters.ts';
import { badValueIn } from './text-rules.ts';
import { changedValue, isSameText } from './values.ts';
import type { Entry, View, Views } from './view.ts';

/** The text of a GraphQL operation is code. Its values are in `variables`. */
const GRAPHQL = /^\s*(query|mutation)\b[^{]*\{/;

interface Request {
  /** Such as `POST /orders/7`. */
  line: string;
  pattern: string;
  parameters: Parameters;
}

export function requestChanges(views: Views): Change[] {
  const [base = [], head = []] = [views.base, views.head].map((view) =>
    view.capture.held.map((held) => requestOf(held, view)),
  );
  const { pairs, lost, added } = new Pairing(base, head)
    .byKey(({ line, parameters }) => `${line} ${parameters}`)
    .byKey(({ line }) => line)
    .byKey(({ pattern }) => pattern)
    .byKey(() => 'any', areEquallyMany);
  const change = (severity: Change['severity'], place: string, message: string, shown?: Change['shown']): Change => ({
    kind: 'request',
    ...{ severity, place, message, shown },
  });

  const ofPair = ([before, after]: [Request, Request]): Change[] => {
    if (before.line !== after.line) {
      const message = `${after.line} is sent in place of ${before.line}`;
      return [change('error', before.pattern, message, { before: before.line, after: after.line })];
    }
    const changes = parameterChanges(before.parameters, after.parameters);
    return changes.map(({ name, before: from, after: to }) => {
      const shown = { label: name, ...fromTo(from ?? '', to ?? '') };
      const place = `${before.pattern} ${name}`;
      if (from && to && GRAPHQL.test(from))
        return change('warning', place, `${before.line} sends another query`, shown);
      if (from === undefined) return change('warning', place, `${before.line} also sends ${quote(name)}`, shown);
      // Only a real press or a flow can show whether the server reads a field under its new name.
      const isRenamed = changes.some((one) => !one.before && one.after === from && isSameField(name, one.name, views));
      if (to === undefined)
        return change(isRenamed ? 'warning' : 'error', place, `${before.line} no longer sends ${quote(name)}`, shown);
      // A button sends its own wording. And a view that lists its columns in its address may gain one.
      const isWording = summaryOf(views.base).buttons.has(from) && summaryOf(views.head).buttons.has(to);
      const onlyGains =
        before.line.startsWith('GET ') &&
        from.includes(', ') &&
        valuesIn(from).isSubsetOf(valuesIn(to)) &&
        to.length > from.length;
      return change(
        isWording || onlyGains || keepsMembers(from, to) ? 'warning' : 'error',
        place,
        `${before.line} sends ${quote(name)} as ${quote(shown.after)}, and sent ${quote(shown.before)}`,
        shown,
      );
    });
  };
  // A request to another site is usually for analytics.
  const severityOf = ({ line }: Request): Change['severity'] =>
    /^\w+ (\/|https?:\/\/localhost)/.test(line) ? 'error' : 'warning';
  const isRepeated = ({ line }: Request): boolean => base.some((other) => other.line === line);
  return [
    ...pairs.flatMap(ofPair),
    ...[...lost].map((request) => change(severityOf(request), request.pattern, `${request.line} is no longer sent`)),
    ...[...added].map((request) =>
      isRepeated(request)
        ? change('error', request.pattern, `${request.line} is sent once more`)
        : change(
            base.length === 0 ? severityOf(request) : 'warning',
            request.pattern,
            `${request.line} is sent, and was not before`,
          ),
    ),
  ];
}

export function dialogChanges({ base, head }: Views): Change[] {
  const [before = [], after = []] = [base, head].map(({ capture, normalize }) => capture.dialogs.map(normalize));
  const common = { place: 'dialog', isGeneric: true };
  return Array.from({ length: Math.max(before.length, after.length) }, (_, index): Change[] => {
    const [from, to] = [before[index], after[index]];
    const shown = { before: from, after: to };
    if (to === undefined)
      return [
        {
          kind: 'lost',
          severity: 'error',
          message: `the dialog ${quote(from ?? '')} no longer opens`,
          shown,
          ...common,
        },
      ];
    if (from === undefined)
      return [{ kind: 'added', severity: 'warning', message: `the dialog ${quote(to)} is new`, shown, ...common }];
    if (isSameText(from, to)) return [];
    const message = `a dialog says ${quote(to)}, and said ${quote(from)}`;
    const isValue = badValueIn(to, from) ?? changedValue(from, to);
    return [
      { kind: isValue ? 'value' : 'wording', severity: isValue ? 'error' : 'warning', message, shown, ...common },
    ];
  }).flat();
}

/** Whether a field that shows has kept its label, and has got another name. */
function isSameField(name: string, newName: string, { base, head }: Views): boolean {
  const fieldIn = ({ entries }: View, wanted: string): Entry | undefined =>
    entries.find((entry) => entry.name === wanted);
  const [before, after] = [fieldIn(base, name), fieldIn(head, newName)];
  const isOnlyOne = !fieldIn(head, name) && !fieldIn(base, newName);
  return (
    isOnlyOne &&
    before !== undefined &&
    before.type !== 'hidden' &&
    before.text === after?.text &&
    before.type === after.type
  );
}

function valuesIn(joined: string): Set<string> {
  return new Set(joined.split(', '));
}

function requestOf({ method, url, contentType = '', body = '' }: HeldRequest, { normalize }: View): Request {
  const route = withoutTimestamps(normalize(url)) || '/';
  const path = route.replace(/[?#].*/, '');
  const parameters = [...parametersOf(route), ...parametersOfBody(contentType, body, normalize)];
  return { line: `${method} ${path}`, pattern: `${method} ${patternOf(path)}`, parameters };
}

function parametersOfBody(contentType: string, raw: string, normalize: View['normalize']): Parameters {
  const boundary = /boundary="?([^";]+)/.exec(contentType)?.[1];
  if (boundary) {
    return raw.split(`--${boundary}`).flatMap((part): Parameters => {
      const [, name, value = ''] = /\bname="([^"]*)".*?\r\n\r\n(.*)\r\n$/s.exec(part) ?? [];
      return name === undefined ? [] : [[name, normalize(value)]];
    });
  }
  const body = normalize(raw);
  if (contentType.includes('urlencoded')) return [...new URLSearchParams(body)];
  const json = parseJson(raw);
  if (json !== undefined) return leavesOf(json, '').map(([name, value]) => [name, normalize(value)]);
  return body ? [['body', body]] : [];
}

function leavesOf(value: unknown, path: string): Parameters {
  if (typeof value !== 'object' || value === null) return [[path || 'body', `${value}`]];
  return Object.entries(value).flatMap(([name, member]) =>
    leavesOf(member, Array.isArray(value) ? path : [path, name].filter(Boolean).join('.')),
  );
}
