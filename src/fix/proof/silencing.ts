// Finds edits that may hide an error without fixing its cause. The patterns can be wrong, so a match is only a warning.
import type { ChangedFile } from '../../git/diff.ts';
import { sum } from '../../results/statistics.ts';
import { shortList } from '../../system/text.ts';
import { type CodeEdit, countMatches, editsByFile } from './code-edits.ts';

type Sign = [description: string, pattern: RegExp];

const DROPS = 'adds a catch that drops the error';
const SKIPS = 'skips some records, which may include the one that failed';

/** Code patterns that get a warning if a patch adds them. */
const ADDED: Sign[] = [
  // A catch that neither uses the error nor throws.
  [
    DROPS,
    /\bcatch\s*\{(?![^}]*\bthrow\b)|\.catch\(\s*(?:(?:async\s*|function\s*)?\(\s*\)|noop\b|console\.(?:log|warn))/g,
  ],
  [DROPS, /\bcatch\s*\(\s*(\w+)\b[^()]*\)\s*\{(?![^}]*\b(?:throw|\1)\b)/g],
  [DROPS, /\.catch\(\s*(?:async\s*)?\(?(\w+)\)?\s*=>(?![^;]*\b(?:throw|\1)\b)/g],
  [DROPS, /^\s*except\b[^\n:]*:(?!(?:.*\n){0,3}.*\b(?:raise|log\w*)\b)|\bsuppress\(|\brescue nil\b/gm],
  ['adds a catch that only logs', /\bcatch\s*(?:\([^()]*\))?\s*\{\s*console\.(?:log|warn|info|debug)\(.*\);?\s*\}/g],
  ['turns off a hydration warning', /\bsuppressHydrationWarning\b|\bdata-allow-mismatch\b|\bngSkipHydration\b/g],
  [
    'handles errors globally',
    /\bon(?:error|unhandledrejection)\s*=[^=]|(?:addEventListener|process\.on)\(\s*['"`](?:error|unhandled[rR]ejection|uncaughtException)|\bconsole\.error\s*=[^=]/g,
  ],
  [
    'turns off a check of the code',
    /@ts-(?:ignore|nocheck|expect-error)|(?:eslint-disable|biome-ignore)|# (?:noqa|type: ignore)/g,
  ],
  ['treats a test browser differently', /\bnavigator\.webdriver\b|HeadlessChrome/g],
];

/** Code patterns that get a warning only in a patch for a page error. A new feature has legitimate uses for them. */
const ADDED_TO_AVOID_AN_ERROR: Sign[] = [
  ['delays code with a timer', /\b(?:setTimeout|requestIdleCallback)\(/g],
  // A filter, unless its result is only joined or counted (as with the parts of a name), which hides no data row.
  [
    SKIPS,
    /\.(?:filter|exclude|where\.not)\((?!(?:[^()\n]|\([^()\n]*\))*\)\s*\.(?:join|length|count)\b)|\barray_filter\(/g,
  ],
  [SKIPS, /\bcontinue\s*(?:[;}]|%\}|$)|\bnext (?:if|unless)\b|\.(?:select|reject) (?:\{|do)|\bIS NOT NULL\b/gim],
  [SKIPS, /\bfor \w+ in [\w.()]+ if\b/g],
  // A callback that returns nothing for some rows, as in `rows.map((row) => row.owner && render(row))`.
  [
    SKIPS,
    /\.(?:map|flatMap|forEach)\(\s*\(?(\w+)[^=\n]{0,40}=>\s*(?:\{\s*if \(.{0,80}\b\1\b.{0,80}\)\s*\{?\s*return\b ?(?:null|''|""|\[\])?\s*[;}\n]|\(?\s*\1\??\.[\w.?]+ (?:&& [(<`]|\? .{0,200} : (?:null|''|""|\[\])\s*\)))/g,
  ],
];

/** Code patterns that get a warning if a patch removes them. */
const REMOVED: Sign[] = [
  [
    'removes a line that logs an error',
    /\b(?:console|log(?:ger|ging)?)\.(?:error|exception|assert)\(|\breportError\(/g,
  ],
  ['removes a throw', /\bthrow\s+\w|^\s*raise\b|\bPromise\.reject\(/gm],
  ['removes a request', /\bfetch\(|\baxios(?:\.\w+)?\(|\bnew XMLHttpRequest\b/g],
];

/** Matches build and lint config files. A fix may need to change them, so a change only gets a warning. */
const SETTINGS =
  /(^|\/)(tsconfig[\w.]*\.json|(vite|eslint)\.config\.\w+|\.eslintrc[\w.]*|biome\.jsonc?|pyproject\.toml|setup\.cfg)$/;

/** A warning for each way in which the patch may hide the error instead of fixing it. */
export function signsOfSilencing(files: ChangedFile[], { isFeature }: { isFeature: boolean }): string[] {
  const edits = editsByFile(files);
  // Swap before and after, so that `findAdded` finds the patterns that the patch removes.
  const reversed = edits.map(({ path, before, after }) => ({
    path,
    before: withoutComments(after),
    after: withoutComments(before),
  }));
  const settings = files.filter(({ path }) => SETTINGS.test(path));
  const matches = [
    ...findAdded(isFeature ? ADDED : [...ADDED, ...ADDED_TO_AVOID_AN_ERROR], edits),
    ...findAdded(REMOVED, reversed),
    ...settings.map(({ path }) => ({ description: 'changes how the code is built or checked', path })),
  ];
  return [...Map.groupBy(matches, ({ description }) => description)].map(([description, all]) => {
    const paths = new Set(all.map(({ path }) => path));
    return `The patch may only hide the error: it ${description}, in ${shortList([...paths])}.`;
  });
}

/** The patterns that occur more often after the edits than before, with one entry for each file that gained a match. */
function findAdded(signs: Sign[], edits: CodeEdit[]): { description: string; path: string }[] {
  return signs.flatMap(([description, pattern]) => {
    const gain = ({ before, after }: CodeEdit): number => countMatches(after, pattern) - countMatches(before, pattern);
    // Code that has only moved to another file is not suspicious.
    if (sum(edits, gain) <= 0) return [];
    return edits.filter((edit) => gain(edit) > 0).map(({ path }) => ({ description, path }));
  });
}

// Commenting a line out counts as removing it.
function withoutComments(code: string): string {
  return code.replace(/\/\*[\s\S]*?\*\/|(?<=^|\s)(?:\/\/|# ).*/gm, '');
}
