import { sleep } from '../system/waiting.ts';
import type { PageCheck } from './page-check.ts';
import { describe, isIn, textOfPage } from './page-text.ts';

const POLL_MS = 100;
const MAX_POLLS = 30;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const expected = [context.route.expectText ?? []].flat();
    for (let poll = 0; ; poll++) {
      const text = await textOfPage(context);
      const keys = expected.filter((one) => !isIn(text, one)).map((one) => `The page does not show ${describe(one)}`);
      if (keys.length === 0 || poll === MAX_POLLS) return keys.map((key) => ({ kind: 'assertion', key, message: key }));
      await sleep(POLL_MS, context.signal);
    }
  },
};
