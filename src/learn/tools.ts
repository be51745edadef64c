import { z } from 'zod';
import { type Tool, tool } from '../agent/tool.ts';
import type { Config } from '../config/resolve.ts';
import { survivingNavigation, viewingTools } from '../flows/browser-tools/tools.ts';
import { writtenFlowSchema } from '../flows/files/written-flow.ts';
import type { Viewer } from '../flows/viewing/viewer.ts';
import type { Redact } from '../system/redactor.ts';
import { withoutSecrets } from '../system/redactor.ts';
import { SECTIONS } from './entries.ts';
import type { KnowledgeWriter } from './knowledge-writer.ts';

const as = z.string().optional();
const entryKey = z.strictObject({
  section: z.enum(SECTIONS),
  name: z.string().trim().min(1).max(200).describe('For a screen, its route.'),
  as: as.describe('Only for a screen.'),
});
const entry = entryKey.extend({
  text: z.string().trim().min(1).max(300),
  files: z
    .array(z.string().regex(/^[^`/][^`]*$/))
    .max(6)
    .optional(),
});

export function learnTools(
  writer: KnowledgeWriter,
  viewer: Viewer,
  { config, redact }: { config: Config; redact: Redact },
): Tool[] {
  const each = async <Item extends { name: string }>(
    items: Item[],
    change: (item: Item) => Promise<string | undefined> | string | undefined,
  ): Promise<string> => {
    const refusals: string[] = [];
    for (const item of items) {
      const refusal = await change(withoutSecrets(item, redact));
      if (refusal) refusals.push(`REFUSED ${item.name}: ${refusal}`);
    }
    return [`${items.length - refusals.length} of ${items.length} done.`, ...refusals].join('\n');
  };
  const writing = [
    tool(
      'write',
      'Adds entries to the knowledge file, each in place of any that has its name. It opens their routes to check them.',
      { entries: z.array(entry).min(1).max(100) },
      ({ entries }) => each(entries, (one) => writer.put(one)),
    ),
    tool('remove', 'Removes entries.', { entries: z.array(entryKey).min(1).max(100) }, ({ entries }) =>
      each(entries, (one) => writer.remove(one)),
    ),
    tool('draft', 'Saves flows as drafts.', { flows: z.array(writtenFlowSchema).min(1).max(20) }, ({ flows }) =>
      each(flows, (flow) => writer.draft(flow)),
    ),
  ];
  // The writing tools also open pages, to check routes, so they too must cope with a page that navigates.
  return [...viewingTools(viewer, config), ...writing.map(survivingNavigation)];
}
