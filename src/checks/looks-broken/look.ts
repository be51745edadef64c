import type { Tab } from '../../browser/page/tab.ts';
import {
  readHasDoubtfulImages,
  readHasEmptyIframe,
  readHasLostStyles,
  readIsBehindMenu,
  readIsCovered,
  readLoading,
} from '../../browser/view/appearance.ts';
import { readContent } from '../../browser/view/content.ts';
import { readPage } from '../../browser/view/dom.ts';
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

/** What a person would take in at a glance. */
export type Look = { [Name in keyof typeof READERS]: ReturnType<(typeof READERS)[Name]> };

export function lookAt(tab: Tab, panelId: string): Promise<Look> {
  return readPage(tab, panelId, READERS);
}
