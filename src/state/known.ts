import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, SetupError } from '../config/setup-error.ts';
import { FORMAT_VERSION } from '../results/events.ts';
import type { Dismissal } from '../results/summary-types.ts';
import { replaceJson } from './folder.ts';

export const dateSchema = z.iso.date({ error: 'it must be a date such as 2027-01-31' });

const entry = z.looseObject({
  id: z.string().trim().toLowerCase(),
  reason: z.string(),
  until: dateSchema.optional(),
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
export function readKnown(configDir: string): Map<string, Dismissal> {
  const current = readFile(configDir).findings.filter(({ until }) => !until || !hasPassed(until));
  return new Map(current.map(({ id, reason, until }) => [id, { reason, until }]));
}

export function addKnown(configDir: string, added: z.infer<typeof entry>): void {
  const file = readFile(configDir);
  const findings = [...file.findings.filter(({ id }) => id !== added.id), added];
  replaceJson(knownPath(configDir), { ...file, findings });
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
