import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

const RECIPES = join(import.meta.dir, '../../docs/recipes');

/** The GitHub Actions recipes, each with the path that a user copies it to. */
export const WORKFLOWS = readdirSync(RECIPES)
  .sort()
  .map((file) => ({ file, path: `.github/workflows/${file}`, text: readFileSync(join(RECIPES, file), 'utf8') }));

export function workflowNamed(name: string) {
  return parse(WORKFLOWS.find(({ file }) => file === name).text);
}

/** The recipes, with one mistake made in one of them. */
export function withMistake(name: string, right: string, wrong: string) {
  const target = WORKFLOWS.find(({ file }) => file === name);
  if (!target?.text.includes(right)) throw new Error(`${name} does not contain ${right}`);
  return WORKFLOWS.map((one) => (one === target ? { ...one, text: one.text.replace(right, () => wrong) } : one));
}
