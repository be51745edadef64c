// Compares the named values of two addresses or requests.

import { decoded, pagesOrSorts, parametersOf } from '../../config/address-parts.ts';
import { TOKEN, TOKEN_NAME, withoutTimestamps } from './normalize.ts';
import { isSameText } from './values.ts';

const VERSION = /^(v\d+|v?\d+(\.\d+)+)$/;

export type Parameters = [name: string, value: string][];

export interface ParameterChange {
  name: string;
  before?: string;
  after?: string;
}

export function parameterChanges(base: Parameters, head: Parameters): ParameterChange[] {
  const [befores, afters] = [valuesByName(base), valuesByName(head)];
  return [...new Set([...befores.keys(), ...afters.keys()])].flatMap((name) => {
    const [before, after] = [befores.get(name), afters.get(name)];
    if (before === undefined || after === undefined) return { name, before, after };
    const areTokens = TOKEN_NAME.test(name)
      ? before !== '' && after !== ''
      : before.includes(TOKEN) && after.includes(TOKEN);
    return areTokens || isSameText(before, after) ? [] : { name, before, after };
  });
}

/**
 * How an address changed: in a `value` of the same shape, to a `path` of another shape, or only in a `detail`: an
 * added parameter, another fragment, or how a list is shown.
 */
export function addressChange(before: string, after: string): 'value' | 'path' | 'detail' | undefined {
  const [path = [], newPath = []] = [before, after].map((address) =>
    decoded(address.replace(/\?[^#]*/, '').replace(/#(?![!/]).*/, ''))
      .replace(/^https?:/, '')
      .split('/')
      .filter(Boolean),
  );
  const differing = path.filter((segment, index) => segment !== newPath[index]);
  if (path.length !== newPath.length) return 'path';
  const isValue = (part: string): boolean => /\d/.test(part) && !VERSION.test(part);
  if (differing.length > 0) return /^(mailto|tel):/.test(before) || differing.every(isValue) ? 'value' : 'path';
  const changes = parameterChanges(parametersOf(before), parametersOf(after));
  // An address or a query to return to follows the page's own. A list's order is judged by its rows, since its parameter
  // may be a column's number, which a new column shifts.
  const isOfView = ({ name, before = '', after = '' }: ParameterChange): boolean =>
    pagesOrSorts(name) || [before, after].every((value) => /^\/|^[\w-]+=./.test(value));
  if (changes.some((change) => change.before !== undefined && !isOfView(change))) return 'value';
  return changes.length > 0 || before.split('#')[1] !== after.split('#')[1] ? 'detail' : undefined;
}

function valuesByName(parameters: Parameters): Map<string, string> {
  const groups = Map.groupBy(parameters, ([name]) => name);
  return new Map([...groups].map(([name, all]) => [name, all.map(([, value]) => withoutTimestamps(value)).join(', ')]));
}
