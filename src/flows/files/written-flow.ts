// Validates and formats a `.flow.md` that claude wrote: an acceptance criterion, or a draft flow from `learn`.
import { join } from 'node:path';
import { stringify } from 'yaml';
import { z } from 'zod';
import { sectionsWithAccounts } from '../../agent/prompt.ts';
import type { Config } from '../../config/resolve.ts';
import { oneLine } from '../../system/text.ts';
import { secretNamesIn } from './placeholders.ts';
import { addressOf, isOfHiddenFile } from './step-rules.ts';
import { parseFlowText } from './text-file.ts';
import { FlowFileError } from './yaml-source.ts';

/** The path of the system prompt that tells claude how to write a flow. */
export const HOW_TO_WRITE_FLOWS = join(import.meta.dir, 'writing-flows.md');

/** A flow's name becomes part of a file name, so it is restricted. */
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

/** The content of the `.flow.md`. Each of claude's texts is put on one line, so that it cannot add a setting or an item. */
export function writtenFlowText({ title, as, start, items }: WrittenFlow, { draft }: { draft?: true } = {}): string {
  const settings = stringify({ as: as || undefined, start: oneLine(start), draft }, { lineWidth: 0 });
  // The runner skips HTML comments, so one could make a person and the runner read different flows.
  const line = (text: string): string => oneLine(text).replaceAll('<!--', '<! --');
  const list = items.map((item, index) => `${index + 1}. ${line(item).replace(/^\d+[.)] /, '')}\n`);
  return `---\n${settings}---\n\n# ${line(title)}\n\n${list.join('')}`;
}

/** Why the runner refuses a flow that claude wrote. Undefined if it is fine. */
export function mistakeInWrittenFlow(flow: WrittenFlow, config: Config): string | undefined {
  const text = writtenFlowText(flow);
  if (secretNamesIn(text).length > 0) return 'The flow may not use {env.…}. Only a person can give a flow a secret.';
  if (/[\uFFFD]/.test(text)) return 'The flow has an invalid character (U+FFFD). Remove it.';
  if (!flow.start.startsWith('/') || !addressOf(flow.start, config) || isOfHiddenFile(flow.start, config))
    return 'start has to be a path of the app, such as /orders.';
  try {
    parseFlowText(text);
  } catch (error) {
    if (error instanceof FlowFileError) return error.message;
    throw error;
  }
  return mistakeInRole(flow.as, config);
}

export function mistakeInRole(as: string | undefined, config: Config): string | undefined {
  const sections = sectionsWithAccounts(config);
  if (!as || sections.includes(as)) return undefined;
  return `"as" cannot be ${as}. Leave it out${sections.length > 0 ? `, or give one of: ${sections.join(', ')}` : ''}.`;
}
