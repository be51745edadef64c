// Drives a running `startBrowserTools` from a shell.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Block } from './tool-definitions.ts';

const USAGE = `bun browser-cli.ts <url> list
bun browser-cli.ts <url> <tool> '<json>'
bun browser-cli.ts <url> <tool> -          reads the JSON from stdin`;

try {
  process.exitCode = await main(...process.argv.slice(2));
} catch (error) {
  console.error(`${error}\n\n${USAGE}`);
  process.exitCode = 2;
}

async function main(url?: string, name?: string, json = '{}'): Promise<number> {
  if (!url || !name) throw new Error('Give a URL and a tool.');
  if (name === 'list') {
    for (const tool of (await ask(url, 'tools/list')).tools) {
      console.log(`${tool.name}: ${tool.description}\n  ${JSON.stringify(tool.inputSchema.properties)}`);
    }
    return 0;
  }
  const input = JSON.parse(json === '-' ? await Bun.stdin.text() : json);
  const { content, isError } = await ask(url, 'tools/call', { name, arguments: input });
  console.log((await Promise.all(content.map(show))).join(''));
  return isError ? 1 : 0;
}

async function ask(url: string, method: string, params?: object) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const response = await fetch(url, { method: 'POST', body, signal: AbortSignal.timeout(60_000) });
  return (await response.json()).result;
}

async function show(block: Block): Promise<string> {
  if (block.type === 'text') return block.text;
  const path = join(mkdtempSync(join(tmpdir(), 'screenshot-')), 'tab.jpg');
  await Bun.write(path, Buffer.from(block.data, 'base64'));
  return `Screenshot saved to ${path}`;
}
