// Finds a page that is still loading, covered or empty. A healthy page can look like that for a moment.

import type { PageModel } from '../../browser/view/page-model.ts';
import { type Found, inPlaceOfContent } from '../page-check.ts';
import { SAYS_LOADING } from './phrases.ts';

export function endlessLoading({ appearance: { notices, spinners } }: PageModel): Found | undefined {
  const quote = notices.find((text) => SAYS_LOADING.test(text));
  // An element with other text inside is real content, whose class name only resembles a spinner's.
  const hasSpinner = spinners.some((texts) => texts.every((text) => SAYS_LOADING.test(text)));
  if (!quote && !hasSpinner) return undefined;
  const fault = inPlaceOfContent('The page never finishes loading', quote);
  const message = `${fault.key}: it still shows ${quote ? `"${quote}"` : 'a loading indicator'}`;
  return { ...fault, message, kind: 'timeout', retryable: true };
}

export function coveredPage({ appearance: { coveredBy } }: PageModel): Found | undefined {
  if (coveredBy === 'menu') return inPlaceOfContent('The page is covered by its menu');
  return coveredBy && inPlaceOfContent('The page is covered by an empty layer, and cannot be used');
}

export function emptyContent({ appearance }: PageModel): Found | undefined {
  if (appearance.hasEmptyContentArea) return inPlaceOfContent('The page shows its menus, but no content');
  const key = 'An embedded frame shows nothing';
  return appearance.hasEmptyIframe ? { kind: 'assertion', key, message: key, isGeneric: true } : undefined;
}
