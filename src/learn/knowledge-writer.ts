import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowFilesIn, flowNameOf } from '../config/flow-files.ts';
import type { Config } from '../config/resolve.ts';
import { mistakeInRole, mistakeInWrittenFlow, type WrittenFlow, writtenFlowText } from '../flows/files/written-flow.ts';
import { type Block, type Knowledge, knowledgePath, knowledgeText, readKnowledge } from '../state/knowledge.ts';
import { replaceFile } from '../system/files.ts';
import { cut, oneLine } from '../system/text.ts';
import type { EntryChecker } from './check-entries.ts';
import { claimDraft, type Entry, type EntryKey, entryText, isLearned, putEntry, removeEntry } from './entries.ts';

/** The most entries for each section. The knowledge file is part of every prompt, so it has to stay short. */
const MAX_ENTRIES = { modules: 15, screens: 60, roles: 10, tips: 15 };
const MAX_DRAFTS = 8;

/** An entry that names a route or file which does not exist. */
export interface StaleEntry {
  text: string;
  /** True if `learn` wrote the entry, and no person has edited it since. */
  isLearned: boolean;
}

/**
 * Checks claude's changes to the knowledge file and its draft flows, and saves each one at once. The file is read again
 * for every change. A method that refuses a change returns the reason.
 */
export class KnowledgeWriter {
  readonly drafts: string[] = [];
  written = 0;
  removed = 0;

  constructor(
    private readonly config: Config,
    private readonly checker: EntryChecker,
  ) {}

  async put(entry: Entry): Promise<string | undefined> {
    const { section, name, as } = entry;
    if (section === 'screens' && !/^\/[^`\s]*$/.test(name)) return "A screen's name is its route, such as /orders.";
    const mistake = mistakeInRole(as, this.config);
    if (mistake) return mistake;
    const problems = await this.checker.problemsOf({ section, text: entryText(entry), isItem: true });
    if (problems.length > 0) return problems.join(' ');

    const refusal = this.#change((knowledge) => {
      const count = (): number => knowledge.blocks.filter((one) => one.section === section && one.isItem).length;
      const before = count();
      const refused = putEntry(knowledge, entry);
      return count() > Math.max(before, MAX_ENTRIES[section])
        ? `The knowledge file may list at most ${MAX_ENTRIES[section]} ${section}.`
        : refused;
    });
    if (!refusal) this.written++;
    return refusal;
  }

  remove(entry: EntryKey): string | undefined {
    const refusal = this.#change((knowledge) => removeEntry(knowledge, entry));
    if (!refusal) this.removed++;
    return refusal;
  }

  async draft(flow: WrittenFlow): Promise<string | undefined> {
    const { name, start, as } = flow;
    const { dir } = this.config.flows;
    if (this.drafts.length >= MAX_DRAFTS) return `One run may write at most ${MAX_DRAFTS} drafts.`;
    if (flowFilesIn(dir).some((file) => flowNameOf(file).toLowerCase() === name))
      return 'A flow with that name already exists.';
    const mistake = mistakeInWrittenFlow(flow, this.config) ?? (await this.checker.problemOfPage({ route: start, as }));
    const refusal =
      mistake ??
      this.#change((knowledge) =>
        claimDraft(knowledge, name)
          ? undefined
          : 'A person has deleted that draft flow, so it may not be written again.',
      );
    if (refusal) return refusal;

    mkdirSync(dir, { recursive: true });
    const file = join(dir, `${name}.flow.md`);
    writeFileSync(file, writtenFlowText(flow, { draft: true }));
    this.drafts.push(file);
    return undefined;
  }

  async staleEntries(): Promise<StaleEntry[]> {
    const knowledge = readKnowledge(this.config.configDir);
    const stale: StaleEntry[] = [];
    for (const block of knowledge.blocks.filter(({ isItem }) => isItem)) {
      const problems = await this.checker.problemsOf(block);
      if (problems.length > 0)
        stale.push({ text: `${labelOf(block)}: ${problems.join(' ')}`, isLearned: isLearned(block, knowledge) });
    }
    return stale;
  }

  /** The next `learn` looks only at what has changed since this commit. */
  markLearnedAt(commit: string): void {
    this.#change((knowledge) => void Object.assign(knowledge, { commit }));
  }

  #change(edit: (knowledge: Knowledge) => string | undefined): string | undefined {
    const { configDir, appName } = this.config;
    const knowledge = readKnowledge(configDir);
    if (knowledge.blocks.length === 0) knowledge.blocks.push({ section: '', text: `# ${appName}`, isItem: false });
    const refusal = edit(knowledge);
    if (!refusal) replaceFile(knowledgePath(configDir), knowledgeText(knowledge));
    return refusal;
  }
}

function labelOf({ section, text }: Block): string {
  return `${cut(oneLine(text.replace(/^\S+\s+/, '').split(': ')[0] ?? ''), 80)}, under ${section || 'the title'}`;
}
