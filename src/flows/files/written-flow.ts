// A flow's text that claude has written: an acceptance criterion, or a draft.
import { join } from 'node:path';
import { stringify } from 'yaml';
import { z } from 'zod';
import { sectionsWithAccounts } from '../../agent/prompt.ts';
import type { Config } from '../../config/resolve.ts';
import { oneLine } from '../../system/text.ts';
import { secretNamesIn } from './placeholders.ts';
import { addressOf, isOfHiddenFile } from './step-rules.ts';
import { parseFlowText } from './text-file.ts';
import { Mistake } from './yaml-source.ts';

/** The part of a system prompt that says how to write one. */
export const HOW_TO_WRITE_FLOWS = join(import.meta.dir, 'writing-flows.md');

/** It becomes part of a file's name. */
export const flowNameSchema = z
  .string()
  .regex(/^[a-z\d]+(-[a-z\d]+)*$/)
  .max(60)
  .describe('Such as create-order.');

export const writtenFlowSchema = z.strictObject({
  name: flowNameSchema,
  title: z.string().trim().min(1).max(200),
  as: z.string().optional(),
  start: z.string().max(500).describe('The path of the first page.'),
  items: z.array(z.string().max(600)).min(1).max(15),
});

export type WrittenFlow = z.infer<typeof writtenFlowSchema>;

/** The content of its `.flow.md`. Each text gets one line, so that it can add no setting and no item. */
export function writtenFlowText({ title, as, start, items }: WrittenFlow, { draft }: { draft?: true } = {}): string {
  const settings = stringify({ as: as || undefined, start: oneLine(start), draft }, { lineWidth: 0 });
  // With a comment in it, a text would read one way to a person and another to the runner.
  const line = (text: string): string => oneLine(text).replaceAll('<!--', '<! --');
  const list = items.map((item, index) => `${index + 1}. ${line(item).replace(/^\d+[.)] /, '')}\n`);
  return `---\n${settings}---\n\n# ${line(title)}\n\n${list.join('')}`;
}

/** Why the runner does not take it. Only a person may give a flow a secret. */
export function mistakeInWrittenFlow(flow: WrittenFlow, config: Config): string | undefined {
  const text = writtenFlowText(flow);
  if (secretNamesIn(text).length > 0) return 'It may not use {env.…}.';
  if (/[\uFFFD]/.test(text)) return 'It has a character that is not text.';
  if (!flow.start.startsWith('/') || !addressOf(flow.start, config) || isOfHiddenFile(flow.start, config))
    return 'start has to be a path of the app.';
  try {
    parseFlowText(text);
  } catch (error) {
    if (error instanceof Mistake) return error.message;
    throw error;
  }
  return mistakeInRole(flow.as, config);
}

export function mistakeInRole(as: string | undefined, config: Config): string | undefined {
  const sections = sectionsWithAccounts(config);
  if (!as || sections.includes(as)) return undefined;
  return `"as" cannot be ${as}. Leave it out${sections.length > 0 ? `, or give one of: ${sections.join(', ')}` : ''}.`;
}
