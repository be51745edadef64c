import type { PageModel } from '../browser/view/page-model.ts';
import { type Found, inPlaceOfContent, type PageCheck } from './page-check.ts';

/** How long an app that renders in the browser may take to show something. */
const PATIENCE_MS = 3000;

export const check: PageCheck = {
  needsDocument: true,
  isSymptom: true,
  async run({ reader }) {
    const fault = blankPage(await reader.waitForModel((model) => (blankPage(model) ? PATIENCE_MS : 0)));
    return fault ? [fault] : [];
  },
};

export function blankPage({ isHtml, lines, appearance }: PageModel): Found | undefined {
  const isBlank = isHtml && lines.length === 0 && !appearance.hasObjects;
  return isBlank ? inPlaceOfContent('Blank page: it shows no text, image or control') : undefined;
}
