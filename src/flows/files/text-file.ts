import { createHash } from 'node:crypto';
import { withoutComments } from '../../system/text.ts';
import type { FlowSettings, FlowText, Item } from './flow.ts';
import { mistakeInPlaceholders, rememberedNamesIn } from './placeholders.ts';
import { keysOf, SETTINGS } from './steps.ts';
import { FlowFileError, YamlSource } from './yaml-source.ts';

const frontMatter = keysOf(SETTINGS, 'as: clerk').partial();
const LIST_ITEM = /^(\s*)(?:\d{1,3}[.)]|[-*+•])\s+(?:\[[ xX]\]\s+)?(.*)/;
const MAX_ITEMS = 50;

type CheckSettings = (settings: FlowSettings, frontMatter: YamlSource) => void;

/** Reads a `.flow.md`. Throws a `FlowFileError`. */
export function parseFlowText(source: string, checkSettings?: CheckSettings): FlowText {
  // An HTML comment is replaced by blank lines, so that the later lines keep their numbers.
  const lines = withoutComments(source, (comment) => comment.replace(/[^\n]/g, '')).split('\n');
  const { settings, length } = readFrontMatter(lines, checkSettings);
  const listed: { text: string; line: number }[] = [];
  const notes: string[] = [];
  const remembered: string[] = [];
  let title: string | undefined;
  let listIndent = Number.POSITIVE_INFINITY;
  let isInItem = false;

  for (const [index, line] of lines.entries()) {
    if (index < length) continue;
    const [, indent = '', text] = LIST_ITEM.exec(line) ?? [];
    const last = listed.at(-1);
    // "Remember the order's number as {order}" introduces a name. The item may have been wrapped before the name.
    if (/\bremember/i.test(text === undefined && isInItem ? `${last?.text} ${line}` : line))
      remembered.push(...rememberedNamesIn(line));
    const mistake = mistakeInPlaceholders(line, remembered);
    if (mistake) throw new FlowFileError(index + 1, mistake);
    if (text !== undefined && (indent.length < listIndent + 2 || kindOf(text) !== 'action')) {
      listIndent = Math.min(listIndent, indent.length);
      listed.push({ text, line: index + 1 });
      isInItem = true;
    } else if (/^#+\s/.test(line) || !line.trim()) {
      const heading = line.replace(/^#+/, '').trim();
      if (title && heading) notes.push(heading);
      title ||= heading || undefined;
      isInItem = false;
    } else if (/^[\s*_]*(expect|afterwards)[*_ ]*:/i.test(line)) {
      throw new FlowFileError(
        index + 1,
        'This line is not an item of the list. Begin it with a number, such as "2. ".',
      );
    } else if (last && (isInItem || /^\s/.test(line))) last.text += ` ${line}`;
    else notes.push(line);
  }

  const items = listed.map(({ text, line }, index) => checkedItem(tidy(text), index + 1, line));
  const firstAfterwards = items.findIndex(({ kind }) => kind === 'afterwards');
  const late = items.findIndex(
    ({ kind }, index) => firstAfterwards >= 0 && index > firstAfterwards && kind !== 'afterwards',
  );
  if (late >= 0)
    throw new FlowFileError(listed[late]?.line ?? 1, 'This item comes after "Afterwards:", which has to be last.');
  if (!items.some(({ kind }) => kind === 'expect')) {
    const remedy = 'Add a numbered item that begins with "Expect:", such as "2. Expect: the list shows the order."';
    throw new FlowFileError(
      listed.at(-1)?.line ?? length + 1,
      `The flow expects nothing, so it could never fail. ${remedy}`,
    );
  }
  const hashed = [settings.as, settings.start, items.map(({ text }) => text), tidy(notes.join(' '))];
  // These are added only if set, so that the recordings of flows without them stay up to date.
  if (settings.clock || settings.timezone) hashed.push(settings.clock, settings.timezone);
  const hash = createHash('sha256').update(JSON.stringify(hashed)).digest('hex').slice(0, 12);
  return { settings, title, items, notes: notes.join('\n'), hash };
}

function readFrontMatter(lines: string[], checkSettings?: CheckSettings): { settings: FlowSettings; length: number } {
  const isFence = (line: string): boolean => /^---+$/.test(line.trim());
  const opening = lines.findIndex((line) => line.trim());
  if (!isFence(lines[opening] ?? '')) {
    const stray = lines.findIndex((line) => /^(as|start|lock|clock|timezone|draft|ignore): /.test(line));
    if (stray >= 0)
      throw new FlowFileError(stray + 1, 'A setting belongs at the top of the file, between two lines of ---.');
    return { settings: {}, length: 0 };
  }
  const closing = lines.findIndex((line, index) => index > opening && isFence(line));
  if (closing < 0) throw new FlowFileError(opening + 1, 'The front matter has no closing line of ---.');
  const yaml = new YamlSource(lines.slice(opening + 1, closing).join('\n'), opening + 1);
  const settings = yaml.parse(frontMatter);
  yaml.checkTexts();
  checkSettings?.(settings, yaml);
  return { settings, length: closing + 1 };
}

function checkedItem(text: string, number: number, line: number): Item {
  if (number > MAX_ITEMS) throw new FlowFileError(line, `A flow can have ${MAX_ITEMS} items at most. Split it.`);
  if (/^([*_]*(expect[a-z\d]*|afterwards?))?[*_: ]*$/i.test(text))
    throw new FlowFileError(line, 'This list item says nothing. Complete it, or remove it.');
  const kind = kindOf(text);
  const misplaced = kind !== 'afterwards' && /\s(Expect|Afterwards):/.exec(text)?.[1];
  if (misplaced && kindOf(misplaced) !== kind)
    throw new FlowFileError(line, `"${misplaced}:" has to begin an item of its own.`);
  return { number, kind, text };
}

function kindOf(text: string): Item['kind'] {
  if (/^[*_]*expect(s|ed)?(?![a-z])/i.test(text)) return 'expect';
  return /^[*_]*afterwards?(?![a-z])/i.test(text) ? 'afterwards' : 'action';
}

function tidy(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}
