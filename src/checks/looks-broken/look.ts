import type { Tab } from '../../browser/page/tab.ts';
import { readContent } from '../../browser/view/content.ts';
import { readIsBehindMenu, readIsCovered } from '../../browser/view/covered.ts';
import { readPage } from '../../browser/view/dom.ts';
import { readLoading } from '../../browser/view/loading.ts';
import { readHasDoubtfulImages, readHasEmptyIframe, readHasLostStyles } from '../../browser/view/resources.ts';
import { readSuspects } from '../../browser/view/values.ts';

const READERS = {
  content: readContent,
  suspects: readSuspects,
  loading: readLoading,
  isCovered: readIsCovered,
  isBehindMenu: readIsBehindMenu,
  hasLostStyles: readHasLostStyles,
  hasEmptyIframe: readHasEmptyIframe,
  hasDoubtfulImages: readHasDoubtfulImages,
};

/** All that the check reads from a page, in one call. */
export type Look = { [Name in keyof typeof READERS]: ReturnType<(typeof READERS)[Name]> };

export function lookAt(tab: Tab): Promise<Look> {
  return readPage(tab, READERS);
}
