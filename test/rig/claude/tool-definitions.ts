import { z } from 'zod';
import { sleep } from '../../../src/system/waiting.ts';
import { scriptOutput, tabContext } from './output-filter.ts';
import { bestMatches, describeElement, listElements, scrollToRef } from './page-elements.ts';
import { command, evaluate, type Tab, type Tabs } from './tabs.ts';

export type Block = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

interface Tool {
  description: string;
  schema: z.ZodType;
  run(input: unknown, tabs: Tabs, group: string): Promise<Block[]>;
}

const tabId = z.number().describe('A tab id from tabs_context_mcp or tabs_create_mcp.');

const computerInput = z.object({
  action: z.enum(['left_click', 'screenshot', 'wait']),
  ref: z.string().optional().describe('An element from find or read_page, in place of a coordinate.'),
  coordinate: z.array(z.number()).length(2).optional(),
  duration: z.number().min(0).max(10).optional().describe('Seconds to wait.'),
  tabId,
});

const navigateInput = z.object({ url: z.string(), tabId: tabId.optional() });
const navigateTab = tabTool('', navigateInput.required(), async ({ url }, { page }) => {
  await page.goto(url, { timeout: 0 });
  return `Navigated to ${url}`;
});

export const TOOLS: Record<string, Tool> = {
  tabs_context_mcp: groupTool(
    'Lists the tabs of your tab group. Call it before any other browser tool.',
    z.object({ createIfEmpty: z.boolean().optional() }),
    async ({ createIfEmpty }, tabs, group) => {
      if (createIfEmpty && tabs.list(group).length === 0) await tabs.create(group);
      const availableTabs = tabs.list(group).map(({ id, page }) => ({ tabId: id, url: page.url() }));
      if (availableTabs.length === 0) return 'No tab group exists. Use createIfEmpty: true to create one.';
      return JSON.stringify({ availableTabs });
    },
  ),

  tabs_create_mcp: groupTool('Opens an empty tab in your tab group.', z.object({}), async (_input, tabs, group) => {
    return `Created new tab. Tab ID: ${(await tabs.create(group)).id}`;
  }),

  tabs_close_mcp: groupTool('Closes a tab.', z.object({ tabId }), async (input, tabs) => {
    await tabs.get(input.tabId).page.close();
    return `Closed tab ${input.tabId}`;
  }),

  navigate: {
    description: 'Goes to a URL. With no tabId it gets the tab context itself, and uses the first tab of your group.',
    schema: navigateInput,
    async run(raw, tabs, group) {
      const input = navigateInput.parse(raw);
      if (input.tabId !== undefined) return navigateTab.run(input, tabs, group);
      const context = await TOOLS.tabs_context_mcp.run({ createIfEmpty: true }, tabs, group);
      const answer = await navigateTab.run({ ...input, tabId: tabs.list(group)[0].id }, tabs, group);
      return [...answer, block('\nTab context (from front-loaded tabs_context_mcp):\n'), ...context];
    },
  },

  javascript_tool: tabTool(
    'Runs JavaScript in the page and gives the value of its last expression. Do not use a return statement.',
    z.object({ action: z.literal('javascript_exec'), text: z.string(), tabId }),
    async ({ text }, tab) => scriptOutput(await evaluate(tab, text)),
  ),

  computer: tabTool('Clicks, takes a screenshot, or waits.', computerInput, useComputer),

  find: tabTool(
    'Finds up to 20 elements by a description or their text, with refs to click.',
    z.object({ query: z.string(), tabId }),
    async ({ query }, { page }) => {
      const found = bestMatches(await page.evaluate(listElements), query);
      if (found.length === 0) throw new Error('No matching elements found');
      return [`Found ${found.length} matching elements`, ...found.map(describeElement)].join('\n');
    },
  ),

  read_page: tabTool(
    "Lists the page's visible elements, with refs to click.",
    z.object({ filter: z.enum(['interactive', 'all']).optional(), tabId }),
    async ({ filter }, { page }) => {
      const elements = await page.evaluate(listElements);
      const shown = elements.filter(({ interactive }) => interactive || filter !== 'interactive');
      return shown.map(describeElement).join('\n') || 'No elements found';
    },
  ),

  get_page_text: tabTool("Gives the page's text.", z.object({ tabId }), async (_input, { page }) => {
    return `Title: ${await page.title()}\nURL: ${page.url()}\n---\n${await page.innerText('body')}`;
  }),

  read_console_messages: tabTool(
    "Gives the tab's console messages. Capture starts at the first call.",
    z.object({
      pattern: z.string().optional(),
      onlyErrors: z.boolean().optional(),
      clear: z.boolean().optional(),
      limit: z.number().optional(),
      tabId,
    }),
    async ({ pattern = '', onlyErrors, clear, limit = 100 }, tab) => {
      const messages = tab.messages ?? [];
      tab.messages = clear ? [] : messages;
      const lines = messages
        .filter(({ type }) => !onlyErrors || type === 'error' || type === 'exception')
        .filter(({ text }) => new RegExp(pattern, 'i').test(text))
        .map(({ type, text }) => `[${type.toUpperCase()}] ${text}`);
      return lines.slice(-limit).join('\n') || 'No console messages found for this tab.';
    },
  ),
};

async function useComputer(input: z.infer<typeof computerInput>, tab: Tab): Promise<string | Block> {
  const { action, duration = 1, ref, coordinate } = input;
  if (action === 'screenshot') {
    const image = await tab.page.screenshot({ type: 'jpeg' });
    return { type: 'image', data: image.toString('base64'), mimeType: 'image/jpeg' };
  }
  if (action === 'wait') {
    await sleep(duration * 1000);
    return `Waited for ${duration} seconds`;
  }
  const [x, y] = ref ? await placeOf(ref, tab) : (coordinate ?? []);
  if (x === undefined || y === undefined)
    throw new Error('A click needs a coordinate, or the ref of a visible element.');
  await tab.page.mouse.click(x, y);
  return `Clicked at (${x}, ${y})`;
}

async function placeOf(ref: string, { page }: Tab): Promise<number[]> {
  await page.evaluate(scrollToRef, ref);
  const element = (await page.evaluate(listElements)).find((candidate) => candidate.ref === ref);
  return element ? [element.x, element.y] : [];
}

function groupTool<Input>(
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input, tabs: Tabs, group: string) => Promise<string>,
): Tool {
  return { description, schema, run: async (input, ...rest) => [block(await run(schema.parse(input), ...rest))] };
}

function tabTool<Input extends { tabId: number }>(
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input, tab: Tab) => Promise<string | Block>,
): Tool {
  return {
    description,
    schema,
    async run(raw, tabs) {
      const input = schema.parse(raw);
      const tab = tabs.get(input.tabId);
      const answer = await command(tab, () => run(input, tab));
      return [block(answer), block(tabContext(tab.id, tab.page.url()))];
    },
  };
}

export function block(content: string | Block): Block {
  return typeof content === 'string' ? { type: 'text', text: content } : content;
}
