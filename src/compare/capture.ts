// What one version of the app showed for one probe, as plain data.

import type { Tab } from '../browser/page/tab.ts';
import { readContent } from '../browser/view/content.ts';
import type { Content } from '../browser/view/content-model.ts';
import { readAllLinks } from '../browser/view/links.ts';
import type { PageModel } from '../browser/view/page-model.ts';
import { readPageModel } from '../browser/view/read-page.ts';
import type { Link } from '../config/hazards.ts';
import type { Failure } from '../results/failure.ts';

export interface Capture {
  /** The address of this version of the app, such as `http://localhost:4100`. The two versions always differ in it. */
  appUrl: string;
  /** The role that opened the page. Empty for a signed-out visitor. */
  role: string;
  /** The URL that was opened. For a changed link, each version opens its own. */
  openedUrl: string;
  /** The URL on which the probe ended, after any redirect. */
  url: string;
  /** The HTTP status of that document, or 0 if it did not load. */
  status: number;
  /** The page asks for a sign-in, in place of what was opened. */
  asksToSignIn: boolean;
  /** The page's exceptions, console errors and failed requests. */
  faults: Failure[];
  /** Missing if the address is no page. */
  page?: CapturedPage;
  /** What an address that is no page answered with, such as a CSV export. A binary file has no `text`. */
  file?: { contentType: string; text?: string };
  /** The requests that the probe's action would have sent, and that were held back. */
  held: HeldRequest[];
  /** The messages of the page's `alert`, `confirm` and `prompt` dialogs. */
  dialogs: string[];
}

export interface HeldRequest {
  method: string;
  url: string;
  contentType?: string;
  body?: string;
}

export type CapturedPage = PageModel & { links: Link[]; content: Content };

export function capturePage(tab: Tab): Promise<CapturedPage> {
  return readPageModel(tab, { links: readAllLinks, content: readContent });
}
