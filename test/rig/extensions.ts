import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Step {
  action: string;
  [field: string]: unknown;
}

interface Suite {
  /** Page key -> path. */
  routes?: Record<string, string>;
  /** Page key -> steps. */
  tests?: Record<string, Step[]>;
  /** JavaScript for the end of tests.js, such as `const CUSTOM_ACTIONS = …`; without `routes`, the whole file. */
  source?: string;
}

/** Copies the scaffold into `folder` with a tests.js of its own, and returns the folder. */
export function scaffoldWith(folder: string, { routes, tests = {}, source = '' }: Suite): string {
  cpSync(join(import.meta.dir, '../../extension-scaffold'), folder, { recursive: true });
  const tables = `const ROUTES = ${JSON.stringify(routes)};\nconst PAGE_TESTS = ${JSON.stringify(tests)};\n`;
  writeFileSync(join(folder, 'tests.js'), routes ? tables + source : source);
  return folder;
}

/** The `auditPanel` config for `otherExtension`. */
export const OTHER_PANEL = {
  panelId: 'qa-dock',
  modeSelectId: 'qa-depth',
  pageSelectId: 'qa-screen',
  runButtonId: 'qa-go',
  abortButtonId: 'qa-cancel',
  logAreaId: 'qa-output',
  resultsId: 'qa-score',
  trackerStorageKey: 'qa-results',
};

/**
 * Writes an extension of another make into `folder`, and returns the folder. `pages` maps a path to steps with the
 * scaffold's four actions; they wait only if they have a `timeout`, and fail with `missing <selector>`,
 * `missing text <text>` or `missing button <text>`.
 */
export function otherExtension(folder: string, settings: { pages: Record<string, Step[]>; shape?: 'own' }): string {
  cpSync(join(import.meta.dir, 'other-extension'), folder, { recursive: true });
  writeFileSync(join(folder, 'settings.js'), `globalThis.settings = ${JSON.stringify(settings)};\n`);
  return folder;
}

/** The `auditPanel.readResult` for `otherExtension` with `shape: 'own'`. */
export function readResult(tracker: unknown, optionValue: string) {
  type Tracker = { screens?: Record<string, { checks: { ok: boolean; problem?: string }[] }> };
  const checks = (tracker as Tracker | null)?.screens?.[optionValue]?.checks;
  if (!checks) return undefined;
  const errors = checks.flatMap((check) => check.problem ?? []);
  return { passCount: checks.length - errors.length, failCount: errors.length, errors };
}
