// Finds flow files, and reads the few settings that the config needs. `flows/files` reports the mistakes in them.

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isMap, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { readText } from '../system/files.ts';
import { withoutComments } from '../system/text.ts';

/** Matches flow file names, and near misses such as `.flow.md.txt`, so that those are reported and not ignored. */
export const FLOW_FILE = /\.flow\.(md|markdown|ya?ml)(\.txt)?$/i;
const YAML_FILE = /\.ya?ml(\.txt)?$/i;
export const MAX_FLOW_BYTES = 200_000;
/** The top-level keys of Maestro and Kestra, which also name their files `.flow.yaml`. */
const OF_ANOTHER_TOOL = ['appId', 'url', 'tasks'];

export function flowFilesIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = [...new Bun.Glob('**/*.[fF][lL][oO][wW].*').scanSync({ cwd: dir, onlyFiles: false })];
  const files = names
    .filter((name) => FLOW_FILE.test(name) && !name.includes('node_modules'))
    .map((name) => join(dir, name));
  return files.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile() && !isForeign(file)).sort();
}

/** Where `explore` writes its flows. */
export function exploredDir(flowsDir: string): string {
  return join(flowsDir, 'explored');
}

/** A flow's name, given either the name itself or the path of one of its files. */
export function flowNameOf(typed: string): string {
  return basename(typed.trim()).replace(FLOW_FILE, '');
}

/** The `as` keys of the flow files, with an empty string for a flow that has none, and the `sections` that their items name. */
export function accountsUsedBy(files: string[], sections: string[]): string[] {
  return files.flatMap((file) => {
    const text = textOf(file);
    const yaml = yamlOf(file, text);
    const named = YAML_FILE.test(file) ? [] : sections.filter((section) => namesRole(withoutComments(text), section));
    const lists = [yaml?.get('steps'), yaml?.get('afterwards')].filter(isSeq);
    const steps = lists.flatMap(({ items }) => items).filter(isMap);
    return [yaml?.get('as') ?? '', ...steps.flatMap((step) => step.get('as') ?? []), ...named].map(String);
  });
}

/** Whether a flow's words switch to the role of a section, as "As the customer, pay the bill" does. */
export function namesRole(words: string, section: string): boolean {
  return new RegExp(`\\bas (the |an? )?["\`]?${RegExp.escape(section)}(?![\\w-])`, 'i').test(words);
}

/** Reads a flow file, dropping any byte-order mark and normalising line endings. */
export function readFlowText(file: string): string {
  return readText(file).replace(/\r\n?/g, '\n');
}

function isForeign(file: string): boolean {
  const yaml = /\.ya?ml$/.test(file) ? yamlOf(file, textOf(file)) : undefined;
  return OF_ANOTHER_TOOL.some((key) => yaml?.has(key) && !yaml.has('steps'));
}

function textOf(file: string): string {
  return statSync(file).size > MAX_FLOW_BYTES ? '' : readFlowText(file);
}

/** The top level of a YAML file, or the front matter of a Markdown file, as far as it can be parsed. */
function yamlOf(file: string, text: string): YAMLMap | undefined {
  const yaml = YAML_FILE.test(file) ? text : frontMatterOf(text);
  // The check for duplicate keys takes quadratic time.
  const { contents } = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  return isMap(contents) ? contents : undefined;
}

function frontMatterOf(markdown: string): string {
  const [before = '', frontMatter = ''] = withoutComments(markdown).split(/^[ \t]*---+[ \t]*$/m, 2);
  return before.trim() ? '' : frontMatter;
}
