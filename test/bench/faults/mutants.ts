// Mechanical edits of single lines, in an order that only the seed decides.
import { extname } from 'node:path';
import type { Case } from './app.ts';

export interface CoveredFile {
  file: string;
  source: string;
  /** The lines that the app's pages run. The first line is 1. */
  lines: number[];
}

interface Language {
  /** Strings and comments, in which nothing is changed. */
  skipped: RegExp;
  operators: RegExp[];
}

const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
const LONG_QUOTED = /"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'/;
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//;
const HASH_COMMENT = /#.*/;
const REGEXP_LITERAL = /(?<=[(,=~:&|!?] *)\/(?![/* ])(?:\\.|[^/\\\n])+\//;
const HEREDOC = /<<[<~-]['"]?(?<end>[A-Z_]+)[\s\S]*?\n\s*\k<end>/;

const COMPARISON = /(?<![=!<>%])[=!]==?(?![=~>])|(?<!^\s*class .*)(?<= )[<>]=?(?= )/;
const INTEGER = /(?<![\w.$])(?:0|[1-9]\d{0,8})(?![\w.])/;
const AND_OR = /(?<= )(?:and|or)(?= |$)/;
const SYMBOLS = [/(?:&&|\|\|)(?!=)/, /(?<![\w!])!(?=[\w$@(])/, /(?<![\w$.:])(?:true|false)\b/];

const JAVASCRIPT = {
  skipped: anyOf(SLASH_COMMENT, QUOTED, /`(?:\\[\s\S]|[^`\\])*`/, REGEXP_LITERAL),
  operators: SYMBOLS,
};
const LANGUAGES: Record<string, Language> = {
  '.py': {
    skipped: anyOf(/"""[\s\S]*?"""|'''[\s\S]*?'''/, QUOTED, HASH_COMMENT),
    operators: [AND_OR, /\bnot /, /\b(?:True|False)\b/],
  },
  '.rb': { skipped: anyOf(HEREDOC, QUOTED, HASH_COMMENT, REGEXP_LITERAL), operators: [AND_OR, /\bnot /, ...SYMBOLS] },
  '.php': {
    skipped: anyOf(HEREDOC, /\?>[\s\S]*?(?:<\?|$)/, SLASH_COMMENT, HASH_COMMENT, LONG_QUOTED),
    operators: [AND_OR, ...SYMBOLS],
  },
  ...Object.fromEntries(['.js', '.mjs', '.cjs', '.jsx', '.ts', '.tsx'].map((ending) => [ending, JAVASCRIPT])),
};

const PAIRS = ['== !=', '=== !==', '< >=', '> <=', 'and or', '&& ||', 'true false', 'True False'];
const OPPOSITES = new Map(
  PAIRS.map((pair) => pair.split(' ')).flatMap(([one, other]): [string, string][] => [
    [one, other],
    [other, one],
  ]),
);

/** Every mutant of the covered lines, shuffled by `seed`, with one at most for each line. */
export function* mutantsOf(files: CoveredFile[], seed: string): Generator<Case> {
  const sites = files
    .flatMap(sitesOf)
    .map((site) => ({ ...site, rank: Bun.hash.xxHash32(`${seed} ${site.file} ${site.line} ${site.column}`) }))
    .sort((a, b) => a.rank - b.rank);
  const used = new Set<string>();
  for (const { file, source, line, column, token, rank } of sites) {
    if (used.has(`${file}:${line}`)) continue;
    used.add(`${file}:${line}`);
    const lines = source.split('\n');
    const before = lines[line - 1];
    const after = before.slice(0, column) + replacementOf(token, rank) + before.slice(column + token.length);
    yield {
      id: `mutant-${used.size}`,
      kind: 'mutant',
      what: `${file}:${line} becomes: ${after.trim()}`,
      edits: [{ file, ...uniqueEdit(lines, line - 1, after) }],
    };
  }
}

function sitesOf({ file, source, lines }: CoveredFile) {
  const language = LANGUAGES[extname(file)];
  if (!language) throw new Error(`${file} cannot be mutated. The file types are: ${Object.keys(LANGUAGES).join(', ')}`);
  const code = source.replace(language.skipped, (text) => text.replace(/[^\n]/g, '\0')).split('\n');
  const operators = anyOf(COMPARISON, INTEGER, ...language.operators);
  return lines.flatMap((line) =>
    [...(code[line - 1] ?? '').matchAll(operators)].map(({ 0: token, index }) => ({
      file,
      source,
      line,
      token,
      column: index,
    })),
  );
}

/** A number moves by one, an operator or a boolean becomes its opposite, and a negation is dropped. */
function replacementOf(token: string, rank: number): string {
  if (/^\d/.test(token)) return `${Number(token) + (rank % 2 === 0 ? 1 : -1)}`;
  return OPPOSITES.get(token) ?? '';
}

/** Adds lines on both sides until the text occurs only once in its file. */
function uniqueEdit(lines: string[], index: number, changed: string): { find: string; replace: string } {
  const source = lines.join('\n');
  for (let margin = 0; ; margin++) {
    const around = (all: string[]) => all.slice(Math.max(0, index - margin), index + margin + 1).join('\n');
    const find = around(lines);
    if (source.indexOf(find) === source.lastIndexOf(find)) return { find, replace: around(lines.with(index, changed)) };
  }
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}
