import { mkdtempDisposableSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { itemsOf } from '../../browser/auth/session-values.ts';
import { captureSession } from '../../browser/auth/stored-session.ts';
import { sessionSecrets } from '../../config/secrets.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { MASK, type Redact, type Redactor } from '../../system/redactor.ts';
import { within } from '../../system/waiting.ts';
import type { Player } from './player.ts';

const MAX_BYTES = 20 * 1024 * 1024;
const TIMEOUT = 30_000;
const SECRET_HEADER = /^((set-)?cookie|(proxy-)?authorization|.*(token|api-?key|secret))$/i;

/** Starts a Playwright trace without screenshots, where secrets cannot be masked. Its viewer uses DOM snapshots. */
export async function startTrace(player: Player): Promise<void> {
  player.tracing = player.browserContext.tracing;
  await player.waits.answered(player.tracing.start({ snapshots: true, title: player.context.flow.name }));
}

/** Stops the trace. Returns its zip file with secrets masked, or a string that says why there is no trace. */
export async function stopTrace(player: Player, secrets: string[]): Promise<Uint8Array | string> {
  const { redactor } = player.context.sessions;
  if (secrets.some((secret) => redactor.redact(secret) !== MASK))
    return 'a secret of the flow is too short or too common a word to be masked';
  if (player.hasTypedSecret) return 'a secret was typed key by key, and cannot be masked';
  using folder = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-trace-'));
  const path = join(folder.path, 'trace.zip');
  try {
    const saved = player.browserContext.tracing.stop({ path }).then(() => captureSession(player.tab.page));
    const session = await within(TIMEOUT, saved);
    if (!session) return 'the browser did not deliver the trace in time';
    if (statSync(path).size > MAX_BYTES) return 'the trace is over 20 MB';
    // The flow's own steps may have signed in, and so created session values that the redactor does not know yet.
    for (const { name, value = '' } of itemsOf(session).values()) learnSecrets(name, value, redactor);
    return await maskedArchive(readFileSync(path), redactor);
  } catch (error) {
    if (isBug(error)) throw error;
    return `the trace could not be read (${messageOf(error).split('\n')[0]})`;
  }
}

/** Masks every cookie, every header that holds credentials, and every known secret. Binary files that hold one are left out. */
export async function maskedArchive(archive: Uint8Array, redactor: Redactor): Promise<Uint8Array> {
  const { unzipSync, zipSync } = await import('fflate');
  const files = Object.entries(unzipSync(archive)).map(([name, bytes]) => ({ name, bytes: Buffer.from(bytes) }));
  const isEvents = ({ name }: { name: string }): boolean =>
    /\.(trace|network|stacks)$/.test(name) && !name.includes('/');
  // A credential from a header may also appear in a page or a response, so all are collected before any text is masked.
  const events = new Map(files.filter(isEvents).map((file) => [file, parseEvents(file.bytes, redactor)]));

  const masked = files.flatMap((file) => {
    const lines = events.get(file)?.map((event) => `${JSON.stringify(event, redacting(redactor.redact))}\n`);
    const bytes = lines ? Buffer.from(lines.join('')) : maskedFile(file.bytes, redactor.redact);
    return bytes ? [[file.name, bytes]] : [];
  });
  return zipSync(Object.fromEntries(masked));
}

function parseEvents(bytes: Buffer, redactor: Redactor): unknown[] {
  const mask = (item: { name: string; value: string }): object => {
    learnSecrets(item.name, item.value, redactor);
    return { ...item, value: MASK };
  };
  const withoutCredentials = (key: string, field: unknown): unknown => {
    if (key === 'storageState' || key === 'httpCredentials') return undefined;
    if (key === 'cookies' && Array.isArray(field)) return field.map(mask);
    return isHeader(field) && SECRET_HEADER.test(field.name) ? mask(field) : field;
  };
  const lines = bytes.toString().split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line, withoutCredentials));
}

function maskedFile(bytes: Buffer, redact: Redact): Buffer | undefined {
  const text = bytes.toString();
  const masked = redact(text);
  if (masked === text) return bytes;
  return Buffer.from(text).equals(bytes) ? Buffer.from(masked) : undefined;
}

function learnSecrets(name: string, value: string, redactor: Redactor): void {
  // Skip cookie headers: the trace also lists each cookie separately, and its value is collected from there.
  if (/^(set-)?cookie$/i.test(name)) return;
  for (const secret of sessionSecrets(name, value.replace(/^(Bearer|Basic|Token) /i, '')))
    redactor.addSessionSecret(secret);
}

function redacting(redact: Redact): (key: string, field: unknown) => unknown {
  return (_, field) => (typeof field === 'string' ? redact(field) : field);
}

function isHeader(field: unknown): field is { name: string; value: string } {
  const { name, value } = Object(field);
  return typeof name === 'string' && typeof value === 'string';
}
