import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { replaceFile } from '../system/files.ts';
import { cut } from '../system/text.ts';
import type { StateFolder } from './folder.ts';

export type ControlRequest = 'stop' | 'pause';

export const MAX_GUIDANCE = 2000;

export function request(state: StateFolder, what: ControlRequest): void {
  writeFileSync(state[what], '');
}

export function withdraw(state: StateFolder, what: ControlRequest): void {
  rmSync(state[what], { force: true, recursive: true });
}

export function isRequested(state: StateFolder, what: ControlRequest): boolean {
  return existsSync(state[what]);
}

/** The instructions that the user typed into the dashboard. They are sent to claude with each later route. */
export function readGuidance(state: StateFolder): string {
  return existsSync(state.guidance) ? cut(readFileSync(state.guidance, 'utf8').trim(), MAX_GUIDANCE) : '';
}

export function writeGuidance(state: StateFolder, text: string): void {
  replaceFile(state.guidance, text);
}
