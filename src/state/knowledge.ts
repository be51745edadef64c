// Reads and writes `runner.knowledge.md`, the notes about the app written by `claude-runner learn` and by the user.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readFlowText } from '../config/flow-files.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { SetupError } from '../system/errors.ts';

export interface Knowledge {
  /** The lines between the two `---`. */
  frontMatter: string[];
  /** The git commit at which `claude-runner learn` last ran. */
  commit?: string;
  /** The Markdown after the front matter, in file order. */
  blocks: Block[];
  /** The entries that `learn` wrote, as a map from a hash of the entry's key to a hash of its text. */
  learned: Map<string, string>;
}

/** A piece of the knowledge file: a list item with its continuation lines, or any other single line. */
export interface Block {
  /** The `##` heading above this block, in lower case. */
  section: string;
  text: string;
  isItem: boolean;
}

/** A page listed under "Screens" in the knowledge file. `as` is the role, or empty for a signed-out visitor. */
export interface KnownScreen {
  route: string;
  as: string;
  files: string[];
}

const MAX_BYTES = 200_000;
/** Matches the front matter. The sticky flag (`y`) makes it match only at the start of the file. */
const FRONT_MATTER = /\s*---+[ \t]*\n(.*?)\n?^---+[ \t]*$\n?/msy;
const LEARNED_LABEL = 'claude-runner learn wrote these entries, and changes no others:';
const LEARNED = new RegExp(`<!--\\s*${LEARNED_LABEL}([^<>]*)-->`, 'g');

export function knowledgePath(configDir: string): string {
  return join(configDir, 'runner.knowledge.md');
}

/** A missing file counts as an empty one. */
export function readKnowledge(configDir: string): Knowledge {
  const path = knowledgePath(configDir);
  if (!existsSync(path)) return parseKnowledge('');
  if (statSync(path).size > MAX_BYTES) throw new SetupError(`${path} is over 200 KB. Shorten it.`);
  const text = readFlowText(path);
  if (/[\0\uFFFD]/.test(text)) throw new SetupError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  if (/^<{7} /m.test(text)) throw new SetupError(`${path} has a merge conflict. Resolve it.`);
  const knowledge = parseKnowledge(text);
  if (Number(settingOf('version', knowledge.frontMatter)) > FORMAT_VERSIONS.knowledge)
    throw new SetupError(`${path} was written by a newer claude-runner. Upgrade claude-runner.`);
  return knowledge;
}

export function parseKnowledge(text: string): Knowledge {
  const [opening = '', settings] = new RegExp(FRONT_MATTER).exec(text) ?? [];
  const frontMatter = settings?.split('\n') ?? [];
  const pairs = [...text.matchAll(LEARNED)].flatMap(([, listed = '']) => [...listed.matchAll(/\b(\w+):(\w+)/g)]);
  const body = text.slice(opening.length).replace(LEARNED, '').trim();
  return {
    frontMatter,
    commit: settingOf('commit', frontMatter),
    blocks: blocksOf(body),
    learned: new Map(pairs.map(([, key = '', hash = '']) => [key, hash])),
  };
}

export function knowledgeText({ frontMatter, commit, blocks, learned }: Knowledge): string {
  const others = frontMatter.filter((line) => line && !/^\s*(version|commit)\s*:/i.test(line));
  const settings = [`version: ${FORMAT_VERSIONS.knowledge}`, ...(commit ? [`commit: ${commit}`] : []), ...others];
  const pairs = [...learned].map(([key, hash]) => `${key}:${hash}`).sort();
  return `---\n${settings.join('\n')}\n---\n\n${bodyOf({ blocks })}\n\n<!-- ${LEARNED_LABEL} ${pairs.join(' ')} -->\n`;
}

/** The text without the front matter and the runner's closing comment. */
export function bodyOf({ blocks }: Pick<Knowledge, 'blocks'>): string {
  return blocks
    .map(({ text }) => text)
    .join('\n')
    .trim();
}

export function screensIn({ blocks }: Knowledge): KnownScreen[] {
  return blocks.flatMap((block) => screenOf(block) ?? []);
}

export function screenOf({ section, text, isItem }: Block): KnownScreen | undefined {
  const [, route, as = ''] = /`(\/[^`]*)`(?:\s+as\s([^:`]+):)?/.exec(text) ?? [];
  return section === 'screens' && isItem && route ? { route, as: as.trim(), files: filesIn(text) } : undefined;
}

/** The file paths in an entry: the inline code after "Files:", and any other inline code that looks like a path. */
export function filesIn(text: string): string[] {
  const [words = '', ...lists] = text.split('Files:');
  const paths = codeIn(words).filter((code) => /^[\w.-]+\/(\S*(\.\w+|\/))?$/.test(code));
  const listed = lists.flatMap(codeIn).filter((code) => !code.startsWith('/'));
  return [...paths, ...listed].map((path) => path.replace(/^\.\//, ''));
}

/** The routes that an entry mentions: any inline code that begins with a slash. */
export function routesIn(text: string): string[] {
  return codeIn(text).filter((code) => code.startsWith('/'));
}

function codeIn(text: string): string[] {
  return [...text.matchAll(/`([^`]+)`/g)].map(([, code = '']) => code);
}

function settingOf(name: string, frontMatter: string[]): string | undefined {
  return new RegExp(`^[ \\t]*${name}\\s*:\\s*["']?(\\w+)`, 'im').exec(frontMatter.join('\n'))?.[1];
}

function blocksOf(body: string): Block[] {
  const blocks: Block[] = [];
  let section = '';
  for (const line of body ? body.split('\n') : []) {
    const last = blocks.at(-1);
    const isItem = /^([-*+]|\d+[.)])\s/.test(line);
    section = /^##\s(.*[^\s#:])?/.exec(line)?.[0].slice(2).trim().toLowerCase() ?? section;
    if (last?.isItem && !isItem && /^(?!#)\s*\S/.test(line)) last.text += `\n${line}`;
    else blocks.push({ section, text: line, isItem });
  }
  return blocks;
}
