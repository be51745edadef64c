import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'yaml';

const DOCS = join(import.meta.dir, '../../docs');

/** Every GitHub Actions workflow in the docs. One that opens with a comment naming its file gets that path. */
export const WORKFLOWS = [...new Bun.Glob('*.md').scanSync(DOCS)].sort().flatMap((page) =>
  [...readFileSync(join(DOCS, page), 'utf8').matchAll(/^( *)```ya?ml.*\n([\s\S]*?)^\1```/gm)]
    .map(([, indent, block]) => block.replace(new RegExp(`^${indent}`, 'gm'), ''))
    .filter((text) => /^(on|jobs):/m.test(text))
    .map((text, index) => {
      const path = /^# (\.github\/\S+)/.exec(text)?.[1] ?? `.github/workflows/${basename(page, '.md')}-${index}.yml`;
      return { page, path, text };
    }),
);

export function workflowNamed(file: string) {
  return parse(WORKFLOWS.find(({ path }) => basename(path) === file).text);
}

/** The docs' workflows, with one mistake made in one of them. */
export function withMistake(file: string, right: string, wrong: string) {
  const target = WORKFLOWS.find(({ path }) => basename(path) === file);
  if (!target?.text.includes(right)) throw new Error(`${file} does not contain ${right}`);
  return WORKFLOWS.map((one) => (one === target ? { ...one, text: one.text.replace(right, () => wrong) } : one));
}
