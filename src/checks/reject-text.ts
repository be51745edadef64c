import { describePattern, findText } from './expect-text.ts';
import type { Found, PageCheck } from './page-check.ts';

export const check: PageCheck = {
  needsDocument: true,
  async run({ route, reader }) {
    const model = await reader.model();
    return [route.rejectText ?? []].flat().flatMap((pattern): Found[] => {
      const quote = findText(model, pattern);
      const key = `The page shows ${describePattern(pattern)}, which it must not`;
      return quote === undefined ? [] : [{ kind: 'assertion', key, message: key, quote }];
    });
  },
};
