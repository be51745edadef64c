import { type PageModel, textsOf } from '../browser/view/page-model.ts';
import { containsText } from '../system/contains-text.ts';
import type { PageCheck } from './page-check.ts';

type Pattern = string | RegExp;

/** Milliseconds to wait for a missing text, depending on whether the page still has timers or connections. */
const PATIENCE_MS = { busy: 3000, idle: 1000 };

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run({ route, reader }) {
    const missingFrom = (model: PageModel): Pattern[] =>
      [route.expectText ?? []].flat().filter((pattern) => findText(model, pattern) === undefined);
    const patience = (): number => (reader.hasPendingWork ? PATIENCE_MS.busy : PATIENCE_MS.idle);
    const model = await reader.waitForModel((model) => (missingFrom(model).length > 0 ? patience() : 0));
    return missingFrom(model)
      .map((pattern) => `The page does not show ${describePattern(pattern)}`)
      .map((key) => ({ kind: 'assertion', key, message: key }));
  },
};

/** The visible text that matches, if any does. */
export function findText(model: PageModel, pattern: Pattern): string | undefined {
  const texts = textsOf(model);
  if (typeof pattern === 'string') return texts.some((text) => containsText(text, pattern)) ? pattern : undefined;
  // A space in the pattern also stands for a no-break space.
  return texts.map((text) => text.replace(/\s/g, ' ').match(pattern)?.[0]).find((match) => match !== undefined);
}

export function describePattern(pattern: Pattern): string {
  return typeof pattern === 'string' ? `"${pattern}"` : `text that matches ${pattern}`;
}
