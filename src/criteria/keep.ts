import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { flowFilesIn, flowNameOf, readFlowText } from '../config/flow-files.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { mistakeInStep } from '../flows/files/step-rules.ts';
import type { Review } from '../results/review.ts';
import type { StoredCriterion } from './folder.ts';

/** Copies the criteria that were met into `flows.dir`, without overwriting anything. Returns a line for each. */
export function keepCriteria(stored: StoredCriterion[], { criteria }: Review, config: Config): string[] {
  const isMet = (name: string): boolean => criteria.some((one) => one.name === name && one.status === 'met');
  return stored.flatMap(({ name, flow }) => (flow && isMet(name) ? `${name}: ${keep(name, flow, config)}` : []));
}

function keep(name: string, { recording, recordingFile }: Flow, config: Config): string {
  const { dir } = config.flows;
  const folder = `${relative('.', dir) || '.'}/`;
  const files = [recordingFile.replace(/\.yaml$/, '.md'), recordingFile].filter(existsSync);
  const taken = flowFilesIn(dir).filter((file) => flowNameOf(file).toLowerCase() === name.toLowerCase());
  if (taken.length > 0) {
    const isSame = Bun.deepEquals(taken.map(readFlowText), files.map(readFlowText));
    return isSame ? `it is in ${folder} already.` : `not kept, since ${folder} has another flow of that name.`;
  }
  const steps = [...(recording?.steps ?? []), ...(recording?.afterwards ?? [])];
  const mistake = steps.map((step) => mistakeInStep(step, config, dir)).find(Boolean);
  if (mistake) return `not kept. ${mistake}`;

  mkdirSync(dir, { recursive: true });
  for (const file of files) copyFileSync(file, join(dir, basename(file)));
  return `kept in ${folder}. Commit it.`;
}
