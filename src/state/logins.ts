import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { FORMAT_VERSION } from '../results/events.ts';
import { createStateFolder, replaceFile } from './folder.ts';

/** A session is as good as a password, so it is its owner's alone from the first byte. */
export function saveLogin(stateDir: string, file: string, session: object): void {
  createStateFolder(stateDir);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, JSON.stringify({ version: FORMAT_VERSION, ...session }, null, 2), 0o600);
}
