// Decides which GET requests the use of an input may send. Every other request is held.

import type { Pressed } from '../../browser/gate/looking.ts';
import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { GatedRequest } from '../../browser/gate/rules.ts';
import type { Input } from '../../browser/view/inputs.ts';
import { idsIn, pagesOrSorts } from '../../config/address-parts.ts';
import { urlWith } from '../choosing/actions.ts';
import { safeRouteOf } from '../choosing/links.ts';

export function readsOf(input: Input, { urls }: PageLoad, appUrl: string): Pressed {
  const { kind } = input;
  const loaded = urls.map((url) => new URL(url));
  const isSafeRead = ({ url, type }: GatedRequest): boolean => {
    const { origin, pathname, search } = new URL(url);
    // The app's API may have another address than its pages.
    const ofOrigin = loaded.filter((one) => one.origin === origin);
    if (ofOrigin.length === 0 || !safeRouteOf({ href: url, text: '' }, origin)) return false;
    // A row opens its record, so it may ask for whatever would be followed as a link.
    if (kind === 'row') return true;
    // A filter asks for the page's data again with another query. One that names a new record may change that record.
    const namesNoRecord = (earlier: URL): boolean =>
      kind === 'slider' || idsIn(search).every((id) => idsIn(earlier.search).includes(id));
    return type !== 'document' && ofOrigin.some((one) => one.pathname === pathname && namesNoRecord(one));
  };
  const onlyShows = kind === 'search' || kind === 'tooltip' || kind === 'list' || isFilter(input, appUrl);
  return { onlyShows, loadedUrls: urls, isSafeRead };
}

/** Whether a select or a checkbox only narrows or sorts a list. Another may store a language, or a record's state. */
function isFilter(input: Input, appUrl: string): boolean {
  const href = urlWith(input, input.values?.[0] ?? '1');
  return href ? safeRouteOf({ href, text: input.name }, appUrl) !== undefined : pagesOrSorts(input.parameter ?? '');
}
