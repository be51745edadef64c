// The shapes of addresses, which tell the links of records from those of a menu.

import { idsIn, isId, pagesOrSorts, parametersOf, pathOf, segmentsOf } from '../../config/address-parts.ts';
import { looksLikeShortId, TOKEN } from './normalize.ts';

/** The route with its ids masked, and without what sorts or pages it: `/orders/:id/edit`. */
export function patternOf(route: string): string {
  const mask = (part: string): string => (isId(part) || part === TOKEN || looksLikeShortId(part) ? ':id' : part);
  const parameters = parametersOf(route)
    .filter(([name]) => !pagesOrSorts(name))
    .map(([name, value]) => `${name}=${/(^|_)id$/i.test(name) ? ':id' : mask(value)}`);
  return [
    `/${segmentsOf(route.replace(/#(?![!/]).*/, ''))
      .map(mask)
      .join('/')}`,
    ...parameters.sort(),
  ].join(' ');
}

/** The route without what sorts, searches or pages it. */
export function recordOf(route: string): string {
  return [pathOf(route), ...parametersOf(route).filter(([name]) => !pagesOrSorts(name))].join(' ');
}

export function namesRecord(route: string): boolean {
  return idsIn(route).length > 0 || route.includes(TOKEN) || segmentsOf(route).some(looksLikeShortId);
}

/** Whether two routes differ in only one part, other than the first segment: `/wiki/Tea` and `/wiki/Milk`. */
export function differInOneName(one: string, other: string): boolean {
  const [parts = [], others = []] = [one, other].map((route) => [...segmentsOf(route), ...parametersOf(route).flat()]);
  const differing = parts.filter((part, index) => part !== others[index]);
  return parts.length === others.length && parts[0] === others[0] && differing.length === 1;
}

/** The address with its parameters in a fixed order and spelling. */
export function canonical(address: string): string {
  return address.replace(/\?([^#]*)/, (_, query: string) => {
    const parameters = new URLSearchParams(query);
    parameters.sort();
    return parameters.size > 0 ? `?${parameters}` : '';
  });
}
