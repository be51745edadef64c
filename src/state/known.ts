import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { describeReadError } from '../config/problems.ts';
import type { Dismissals } from '../results/dismissals.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { SetupError } from '../system/errors.ts';
import { readJson, readStrictText, replaceJson } from '../system/files.ts';

export const dateSchema = z.iso.date({ error: 'it must be a date such as 2027-01-31' });

const entry = z.looseObject({
  id: z.string().trim().toLowerCase(),
  reason: z.string(),
  until: dateSchema.optional(),
  /** Without this key, the dismissal covers every route. */
  routes: z.array(z.string()).optional(),
  /** Hashes of the dismissed values or screenshots. Without this key, the dismissal covers any value. */
  seen: z.array(z.string()).optional(),
  /** The finding's message, for people who read the file. */
  message: z.string().optional(),
});
const knownFile = z.looseObject({
  version: z.literal(FORMAT_VERSIONS.known).default(FORMAT_VERSIONS.known),
  findings: z.array(entry),
});

export function knownPath(configDir: string): string {
  return join(configDir, 'runner.known.json');
}

/** The dismissals that are valid and have not expired. */
export function readDismissals(configDir: string, warn: (text: string) => void): Dismissals {
  return readFile(configDir).findings.filter((dismissal) => {
    const mistakes = Object.keys(dismissal).filter((key) => !(key in entry.shape) && limitMeantBy(key));
    for (const key of mistakes) {
      const problem = `the dismissal of ${dismissal.id} has the key ${JSON.stringify(key)}, so it is ignored.`;
      warn(`${knownPath(configDir)}: ${problem} Did you mean "${limitMeantBy(key)}"?`);
    }
    return mistakes.length === 0 && !(dismissal.until && hasPassed(dismissal.until));
  });
}

// Returns "routes" or "until" if `key` looks like a misspelling of one, which would make a dismissal apply everywhere
// or for ever. Other extra keys, such as "ticket", are allowed.
function limitMeantBy(key: string): string | undefined {
  const name = key.toLowerCase().replace(/[^a-z]/g, '');
  if (/^(only)?(route|path|page|url)s?$/.test(name) || (distance(name, 'routes') <= 2 && /^r.*[ut]/.test(name)))
    return 'routes';
  const isDate = /expir|until|^(till?|deadline|ends?|enddate|valid(to|through)|due(date)?|ttl)$/.test(name);
  return isDate || distance(name, 'until') <= 2 ? 'until' : undefined;
}

export function addKnown(configDir: string, added: z.infer<typeof entry>): void {
  const file = readFile(configDir);
  const path = knownPath(configDir);
  const earlier = file.findings.find(({ id }) => id === added.id);
  const isEverywhere = !added.routes || (earlier && !earlier.routes);
  const routes = isEverywhere ? undefined : [...new Set([...(earlier?.routes ?? []), ...(added.routes ?? [])])];
  const seen = added.seen && [...new Set([...(earlier?.seen ?? []), ...added.seen])];
  const whole = { ...added, routes, seen };
  if (existsSync(path) && !readJson(path, z.object({}))) {
    throw new SetupError(
      `${path} is not plain JSON, and rewriting it would lose its comments. Add this to its findings:\n${JSON.stringify(whole)}`,
    );
  }
  replaceJson(path, { ...file, findings: [...file.findings.filter((one) => one !== earlier), whole] });
}

export function hasPassed(date: string): boolean {
  return Date.parse(`${date}T23:59:59.999`) < Date.now();
}

function readFile(configDir: string): z.infer<typeof knownFile> {
  const path = knownPath(configDir);
  if (!existsSync(path)) return { version: FORMAT_VERSIONS.known, findings: [] };
  try {
    return knownFile.parse(Bun.JSONC.parse(readStrictText(path)));
  } catch (error) {
    const cause = describeReadError(error);
    throw new SetupError(`${path} cannot be read (${cause}). Fix it, and save it as UTF-8 JSON.`);
  }
}
