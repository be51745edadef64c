import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Fix, fixSchema } from '../results/fix.ts';
import { isUnderWay, KILLED } from '../results/progress.ts';
import { readJson, replaceJson } from '../system/files.ts';
import { fixFolder } from './folder.ts';
import { lockHolder } from './lock.ts';

export function fixPath(stateDir: string): string {
  return join(fixFolder(stateDir).dir, 'fix.json');
}

/** Reads the latest fix. If it is stored as running but its process is gone, it is returned as interrupted. */
export function readFix(stateDir: string, warn: (text: string) => void = () => {}): Fix | undefined {
  const path = fixPath(stateDir);
  const fix = readJson(path, fixSchema);
  if (!fix && existsSync(path))
    warn(`${path} is damaged, or was written by a newer claude-runner. The fix's commits are still on their branch.`);
  if (!fix || !isUnderWay(fix.state) || lockHolder(stateDir, fix.owner)) return fix;
  return { ...fix, state: 'interrupted', detail: KILLED, activity: undefined, waitingUntil: undefined };
}

export function writeFix(stateDir: string, fix: Fix): void {
  mkdirSync(fixFolder(stateDir).dir, { recursive: true });
  replaceJson(fixPath(stateDir), fix);
}
