// The entries of the knowledge file. `learn` changes only those that it wrote, and that nobody has edited or deleted.
import { createHash } from 'node:crypto';
import { type Block, type Knowledge, screenOf } from '../state/knowledge.ts';
import { oneLine } from '../system/text.ts';

export const SECTIONS = ['modules', 'screens', 'roles', 'tips'] as const;
type Section = (typeof SECTIONS)[number];

/** Identifies an entry of the knowledge file. In the `screens` section, `name` is the page's route. */
export interface EntryKey {
  section: Section;
  name: string;
  as?: string;
}

export interface Entry extends EntryKey {
  text: string;
  files?: string[];
}

export function entryText({ section, name, as, text, files = [] }: Entry): string {
  const label = section === 'screens' ? `\`${name}\`${as ? ` as ${as}` : ''}` : `**${name.replaceAll('*', '')}**`;
  const list = files.length > 0 ? ` Files: ${files.map((file) => `\`${file}\``).join(', ')}` : '';
  return oneLine(`- ${label}: ${text}${list}`).replaceAll('<!--', '<! --');
}

/** Whether `learn` wrote this item, and nobody has edited it since. */
export function isLearned(block: Block, { learned }: Knowledge): boolean {
  return block.isItem && learned.get(keyOfBlock(block) ?? '') === hashOf(block.text);
}

/** Adds the entry, or replaces the one with the same name. Returns the reason if that is not allowed. */
export function putEntry(knowledge: Knowledge, entry: Entry): string | undefined {
  const { blocks, learned } = knowledge;
  const block = { section: entry.section, text: entryText(entry), isItem: true };
  const key = keyOfBlock(block) ?? '';
  const earlier = blocks.find((one) => keyOfBlock(one) === key);
  if (earlier && !isLearned(earlier, knowledge)) return 'A person has written that entry, so it stays as it is.';
  if (!earlier && learned.has(key)) return 'A person has deleted that entry, so it may not be added again.';
  if (earlier) earlier.text = block.text;
  else append(blocks, block);
  learned.set(key, hashOf(block.text));
  return undefined;
}

/** Removes an entry from the knowledge file. Returns the reason if that is not allowed. */
export function removeEntry(knowledge: Knowledge, entry: EntryKey): string | undefined {
  const key = keyOfBlock({ section: entry.section, text: entryText({ ...entry, text: '' }), isItem: true }) ?? '';
  const block = knowledge.blocks.find((one) => keyOfBlock(one) === key);
  if (!block) return 'There is no such entry in the knowledge file.';
  if (!isLearned(block, knowledge)) return 'A person has written that entry, so it may not be removed.';
  knowledge.blocks.splice(knowledge.blocks.indexOf(block), 1);
  knowledge.learned.delete(key);
  return undefined;
}

/** Reserves a draft flow's name. False if `learn` wrote that draft before, since a person must have deleted it. */
export function claimDraft({ learned }: Knowledge, name: string): boolean {
  const key = hashOf(`flow ${name}`);
  return !learned.has(key) && Boolean(learned.set(key, 'flow'));
}

function keyOfBlock(block: Block): string | undefined {
  const screen = screenOf(block);
  const name = screen ? `${screen.route} ${screen.as}` : /^\S+\s+(\*\*|__)(.+?)\1/.exec(block.text)?.[2]?.toLowerCase();
  return block.isItem && name ? hashOf(`${block.section} ${name}`) : undefined;
}

function append(blocks: Block[], item: Block): void {
  const { section } = item;
  const blank = { section, text: '', isItem: false };
  const last = blocks.findLastIndex((block) => block.section === section && block.text.trim());
  const heading = { ...blank, text: `## ${section.replace(/./, (first) => first.toUpperCase())}` };
  if (last < 0) blocks.push(blank, heading, blank, item);
  else blocks.splice(last + 1, 0, ...(blocks[last]?.isItem ? [] : [blank]), item);
}

/** A formatter may wrap a line, change its bullet or escape a character. None of that counts as an edit, so the hash ignores it. */
function hashOf(text: string): string {
  const essence = text.replace(/^[-*+]/, '').replace(/[\s\\*_]/g, '');
  return createHash('sha256').update(essence.normalize()).digest('hex').slice(0, 8);
}
