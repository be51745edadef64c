import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { findBrowser } from '../../../src/browser/engines/find-browser.ts';
import { launchChrome } from '../../../src/browser/engines/launch-chrome.ts';
import { messageOf } from '../../../src/system/errors.ts';
import type { ToolResult } from './scripted-api.ts';
import { Tabs } from './tabs.ts';
import { type Block, block, TOOLS } from './tool-definitions.ts';

export interface Call {
  name: string;
  input: Record<string, unknown>;
  /** Missing while the call runs. */
  result?: ToolResult;
}

/** Answers in the browser's place; with undefined the call goes through. */
type Canned = (call: Call) => ToolResult | undefined | Promise<ToolResult | undefined>;

export const NOT_CONNECTED: ToolResult = {
  text: 'Browser extension is not connected. Please ensure the Claude browser extension is installed and running.',
  isError: false,
};
export const NOT_PERMITTED: ToolResult = { text: 'Navigation to this domain is not allowed', isError: true };

const SESSION_HEADER = 'mcp-session-id';
const SHARED_GROUP = 'shared';

/** An MCP server on loopback that stands in for Claude in Chrome, over a real Chromium. */
export async function startBrowserTools({ extensionDir }: { extensionDir?: string } = {}) {
  const browser = await launchChrome({ executable: await findBrowser(), headless: true, extensionDir });
  const context = await browser.newContext();
  const tabs = new Tabs(context);
  const calls: Call[] = [];
  let canned: Canned | undefined;

  async function perform(call: Call, group: string): Promise<{ content: Block[]; isError: boolean }> {
    const answer = await canned?.(call);
    if (answer) return { content: [block(answer.text)], isError: answer.isError };
    try {
      const tool = TOOLS[call.name];
      if (!tool) throw new Error(`There is no tool named ${call.name}.`);
      return { content: await tool.run(call.input, tabs, group), isError: false };
    } catch (error) {
      return { content: [block(stripVTControlCharacters(messageOf(error)))], isError: true };
    }
  }

  async function record(call: Call, group: string) {
    calls.push(call);
    const { content, isError } = await perform(call, group);
    call.result = { text: content.map((part) => (part.type === 'text' ? part.text : '[image]')).join(''), isError };
    return { answer: { content, isError }, result: call.result };
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch: (request) => serveMcp(request, async (call, group) => (await record(call, group)).answer),
  });

  return {
    url: `${server.url.origin}/mcp`,
    calls,
    call: async (name: string, input: Call['input'] = {}) => (await record({ name, input }, SHARED_GROUP)).result,
    /** The URLs of the tabs left open, in every group. */
    openTabs: () => tabs.list().map(({ page }) => page.url()),
    clearCookies: () => context.clearCookies(),
    /** Without an argument, the browser answers again. */
    answerWith(answers?: Canned) {
      canned = answers;
    },
    async [Symbol.asyncDispose]() {
      await browser.close();
      await server.stop(true);
    },
  };
}

async function serveMcp(request: Request, call: (call: Call, group: string) => Promise<object>): Promise<Response> {
  if (request.method !== 'POST') return new Response(null, { status: 405 });
  const { id, method, params } = await request.json();
  if (id === undefined) return new Response(null, { status: 202 });
  const reply = (body: object, headers?: HeadersInit) => Response.json({ jsonrpc: '2.0', id, ...body }, { headers });

  switch (method) {
    case 'initialize': {
      const serverInfo = { name: 'browser', version: '1.0.0' };
      const result = { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
      return reply({ result }, { [SESSION_HEADER]: crypto.randomUUID() });
    }
    case 'tools/list': {
      const tools = Object.entries(TOOLS).map(([name, { description, schema }]) => ({
        name,
        description,
        inputSchema: z.toJSONSchema(schema),
      }));
      return reply({ result: { tools } });
    }
    case 'tools/call': {
      const group = request.headers.get(SESSION_HEADER) ?? SHARED_GROUP;
      return reply({ result: await call({ name: params.name, input: params.arguments ?? {} }, group) });
    }
    default:
      return reply({ error: { code: -32601, message: 'Method not found' } });
  }
}
