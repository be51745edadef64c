import { statSync } from 'node:fs';
import { z } from 'zod';
import { readJson } from '../../../system/files.ts';
import { cut } from '../../../system/text.ts';

const MAX_BYTES = 1024 * 1024;
const short = z.string().transform((text) => cut(text, 600));
const claimSchema = z.object({
  attempt: z.string(),
  status: z.enum(['passed', 'failed', 'skipped', 'auth_expired']),
  passCount: z.int().min(0).default(0),
  failCount: z.int().min(0).default(0),
  errors: z.array(short).catch([]),
  note: short.catch(''),
});

/** The result that claude wrote to `last-result.json`, or the reason why there is none. */
export type ClaimedResult = z.infer<typeof claimSchema> | 'missing' | 'unreadable';

export function readClaim(file: string, token: string): ClaimedResult {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) return 'missing';
  const claim = size <= MAX_BYTES ? readJson(file, claimSchema) : undefined;
  return claim?.attempt === token ? claim : 'unreadable';
}
