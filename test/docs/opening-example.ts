import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../rig/claude/launcher.ts';
import { type Project, ROOT } from '../rig/project.ts';

export const PAGES = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));

/** What the code blocks before a page's first `##` heading hold. Other blocks, such as sample output, are left out. */
export interface Example {
  /** By path. A block is a file if the line above it is a path in backticks. */
  files: Record<string, string>;
  /** The other `ts` blocks: keys to put into `runner.config.ts`. */
  configKeys: string;
  /** The lines of the other `sh` blocks. */
  commands: string[];
}

const STARTS_EXAMPLE = /^(```|`[^`\s]+`$)/;
const CODE_BLOCK = /^(?:`(?<label>[^`\s]+)`\n\n)?```(?<language>\w*)\n(?<text>.*?)^```/gms;

/**
 * The example that a page of `docs/` opens with. Throws if it has none. `replacements` puts a test's own values in place
 * of the page's, such as its app's address. Each has to occur, so that a reworded page sends no test to another host.
 */
export function openingExample(page: string, replacements: Record<string, string> = {}): Example {
  return parseExample(page, readFileSync(join(ROOT, 'docs', page), 'utf8'), replacements);
}

export function parseExample(page: string, markdown: string, replacements: Record<string, string> = {}): Example {
  const [opening] = markdown.split(/^## /m);
  const [, purpose = '', next = ''] = opening.split('\n\n');
  if (STARTS_EXAMPLE.test(purpose) || !STARTS_EXAMPLE.test(next)) {
    throw new Error(`${page} has to open with one paragraph on what it is for, and then an example.`);
  }

  const blocks = [...opening.matchAll(CODE_BLOCK)].map(({ groups }) => groups);
  for (const [written, own] of Object.entries(replacements)) {
    if (!blocks.some(({ text }) => text.includes(written))) throw new Error(`The example of ${page} lacks ${written}.`);
    for (const block of blocks) block.text = block.text.replaceAll(written, () => own);
  }

  const example: Example = { files: {}, configKeys: '', commands: [] };
  for (const { label, language, text } of blocks) {
    if (label) example.files[label] = text;
    else if (language === 'ts') example.configKeys += text;
    else if (language === 'sh') example.commands.push(...text.split('\n').filter((line) => /^[^#]/.test(line)));
  }
  if (Object.keys(example.files).length === 0 && !example.configKeys && example.commands.length === 0) {
    throw new Error(`${page} opens with no file, config or command to copy.`);
  }
  return example;
}

/** Does as a reader would: saves the files, adds the keys to the project's config, and types each command. */
export async function runExample(
  project: Project,
  { files = {}, configKeys, commands = [] }: Partial<Example>,
  env = {},
) {
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  if (configKeys) {
    // `Project.configure` writes one object literal. Of two keys with one name, the later holds.
    const config = project.read('runner.config.ts');
    project.write(
      'runner.config.ts',
      `${config.slice(0, config.lastIndexOf('}')).replace(/,?\s*$/, ',')}\n${configKeys}};`,
    );
  }
  const cli = [process.execPath, join(ROOT, 'bin/cli.ts')].map(shellQuote).join(' ');
  writeFileSync(project.path('.bin/claude-runner'), `#!/bin/sh\nexec ${cli} "$@"\n`, { mode: 0o755 });

  const results = [];
  for (const line of commands) results.push(await project.start([line], { command: ['bash', '-ec'], env }).done);
  return results;
}
