// Reads and writes a criteria folder: a flow for each criterion, and a `<name>.question.md` for each open question.
// The flows for bugs that claude suspects are in its subfolder `suspicions`.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { readFlowText } from '../config/flow-files.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import { type WrittenFlow, writtenFlowText } from '../flows/files/written-flow.ts';
import { type CriteriaPolicy, isSuspicion } from '../flows/policy.ts';
import { CRITERION } from '../results/labels.ts';
import type { PlannedCriterion } from '../results/review.ts';
import { replaceFile } from '../system/files.ts';
import { cut, oneLine, withoutComments } from '../system/text.ts';

export interface StoredCriterion extends PlannedCriterion {
  /** The flow that tests the criterion. Missing if the criterion is only an open question about the ticket. */
  flow?: Flow;
  /** The flow comes from a bug that claude suspects in the diff, and not from the ticket. */
  isSuspicion?: boolean;
}

export interface Question {
  name: string;
  title: string;
  question: string;
}

const QUESTION = '.question.md';

/** Reads a folder's criteria and open questions. A question counts as answered if a flow has the same name. */
export function readCriteria(config: Config, policy: CriteriaPolicy): StoredCriterion[] {
  const { dir } = policy;
  const flows = loadFlows(config, policy).map((flow) => {
    const name = flow.name.slice(CRITERION.length);
    return { name, title: flow.text?.title ?? name, route: flow.name, flow, isSuspicion: isSuspicion(flow, policy) };
  });
  const files = existsSync(dir) ? [...new Bun.Glob(`**/*${QUESTION}`).scanSync({ cwd: dir, absolute: true })] : [];
  const questions = files.sort().map((file) => ({ ...readQuestion(file), file: relative('.', file) }));
  return [...flows, ...questions.filter(({ name }) => !flows.some((flow) => flow.name === name))];
}

export function writeCriterion(dir: string, flow: WrittenFlow): void {
  mkdirSync(dir, { recursive: true });
  replaceFile(join(dir, `${flow.name}.flow.md`), writtenFlowText(flow));
  removeQuestion(dir, flow.name);
}

export function writeQuestion(dir: string, { name, title, question }: Question): void {
  mkdirSync(dir, { recursive: true });
  const advice = `<!-- To answer it, write ${name}.flow.md beside this file. To drop it, delete this file. -->`;
  replaceFile(join(dir, name + QUESTION), `# ${oneLine(title)}\n\n${oneLine(question)}\n\n${advice}\n`);
}

export function removeQuestion(dir: string, name: string): void {
  rmSync(join(dir, name + QUESTION), { force: true });
}

function readQuestion(file: string): Question {
  const name = basename(file, QUESTION);
  const text = withoutComments(readFlowText(file), (comment) =>
    comment.startsWith('<!-- To answer it') ? '' : comment,
  );
  const [heading = '', title = name] = /^\s*#+\s(.+)/.exec(text) ?? [];
  return { name, title: oneLine(title), question: cut(oneLine(text.slice(heading.length)), 1000) || oneLine(title) };
}
