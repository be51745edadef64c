import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { replaceFile } from '../system/files.ts';
import { createStateFolder } from './folder.ts';

/** A session is as good as a password, so only its owner may ever read the file. */
export function saveLogin(stateDir: string, file: string, session: object): void {
  createStateFolder(stateDir);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, JSON.stringify({ version: FORMAT_VERSIONS.login, ...session }, null, 2), 0o600);
}
