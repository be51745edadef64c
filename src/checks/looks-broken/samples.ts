// Opens the pages that a suspect page is compared with: an address that cannot exist, and the home page.

import { isBug } from '../../system/errors.ts';
import type { CheckContext, Sample } from '../page-check.ts';
import type { PageReader } from '../page-reader.ts';
import { readInNewTab } from '../read-again.ts';

/** No record is likely to have this id, and it still fits a signed 32-bit column. */
const MISSING_ID = '2147480404';
const ID = /^(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})$/i;

/** A similar route that cannot exist, made by replacing its id or its last segment. Undefined for the home page. */
export function impossibleRoute(route: string): string | undefined {
  const [, path = '', query = ''] = /^([^?]*)(\?.*)?$/.exec(route.replace(/#(?![/!]).*/, '')) ?? [];
  const otherQuery = query.replace(/(?<=[?&]\w*id=)\d+\b/i, MISSING_ID);
  if (otherQuery !== query) return path + otherQuery;

  const parts = path.split('/');
  const ofId = parts.findLastIndex((part) => ID.test(part));
  const index = ofId >= 0 ? ofId : parts.findLastIndex((part) => /[^#!]/.test(part));
  const part = parts[index];
  if (!part) return undefined;
  const otherId = /^\d+$/.test(part) ? MISSING_ID : part.replace(/[\da-f]/gi, (_, at) => (at === 14 ? '4' : 'a'));
  return parts.with(index, ofId >= 0 ? otherId : part.replace(/^.*?(?=\.\w{2,5}$|$)/, 'no-such-page-zq')).join('/');
}

/** The status and page model of `path` for the same role, cached for the run. Undefined if it did not open. */
export function sampleOf(path: string, context: CheckContext): Promise<Sample | undefined> {
  const { samples } = context.memory;
  return samples.getOrInsertComputed(path, async () => {
    const read = async (reader: PageReader, status: number): Promise<Sample> => ({
      status,
      model: await reader.model(),
    });
    // Other routes may be waiting for this sample, and must not fail because this route's tab is gone.
    const sample = await readInNewTab(path, context, read).catch((error) =>
      isBug(error) ? Promise.reject(error) : undefined,
    );
    if (sample && sample.status !== 429 && sample.status < 500) return sample;
    // The app may be having an outage, so the next route tries again.
    samples.delete(path);
    return undefined;
  });
}
