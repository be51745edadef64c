import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, SetupError } from '../config/setup-error.ts';
import { FORMAT_VERSION } from '../results/events.ts';
import type { Known } from '../results/findings.ts';
import { readJson, replaceJson } from './folder.ts';

export const dateSchema = z.iso.date({ error: 'it must be a date such as 2027-01-31' });

const entry = z.looseObject({
  id: z.string().trim().toLowerCase(),
  reason: z.string(),
  until: dateSchema.optional(),
  /** Left out, it holds on every route. */
  routes: z.array(z.string()).optional(),
  /** For whoever reads the file. */
  message: z.string().optional(),
});
const knownFile = z.looseObject({
  version: z.literal(FORMAT_VERSION).default(FORMAT_VERSION),
  findings: z.array(entry),
});

export function knownPath(configDir: string): string {
  return join(configDir, 'runner.known.json');
}

/** The dismissals that hold today, by the finding's id. */
export function readKnown(configDir: string): Known {
  const current = readFile(configDir).findings.filter(({ until }) => !until || !hasPassed(until));
  return new Map(current.map((one) => [one.id, one]));
}

export function addKnown(configDir: string, added: z.infer<typeof entry>): void {
  const file = readFile(configDir);
  const path = knownPath(configDir);
  const earlier = file.findings.find(({ id }) => id === added.id);
  const routes = [...new Set([earlier?.routes ?? [], added.routes ?? []].flat())];
  const whole = { ...added, routes: earlier && !earlier.routes ? undefined : routes };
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
  if (!existsSync(path)) return { version: FORMAT_VERSION, findings: [] };
  try {
    return knownFile.parse(Bun.JSONC.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${z.core.toDotPath(issue.path) || 'top'}: ${issue.message}` : messageOf(error);
    throw new SetupError(`${path} cannot be read (${cause}). Mend it, and save it as UTF-8 JSON.`);
  }
}
