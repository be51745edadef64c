import type { Link } from '../../config/hazards.ts';
import type { Capture } from '../capture.ts';

/** A link of the app that is new on the head, or that has another address there. Only opening it can judge it. */
export interface ChangedLink {
  before?: Link;
  after: Link;
}

/** The head's new and changed links that are safe to open. */
export function changedLinks(base: Capture, head: Capture): ChangedLink[] {
  const known = new Set(base.page?.links.map(({ href }) => href.replace(base.appUrl, head.appUrl)));
  return (head.page?.links ?? []).filter(({ href }) => !known.has(href)).map((after) => ({ after }));
}
