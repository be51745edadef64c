import type { PageCheck } from './page-check.ts';
import { describe, isIn, textOfPage } from './page-text.ts';

export const check: PageCheck = {
  needsDocument: true,
  async run(context) {
    const text = await textOfPage(context);
    return [context.route.rejectText ?? []]
      .flat()
      .filter((one) => isIn(text, one))
      .map((one) => `The page shows ${describe(one)}, which it must not`)
      .map((key) => ({ kind: 'assertion', key, message: key }));
  },
};
