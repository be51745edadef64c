import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { serveApp } from '../app.ts';
import { realClaude } from './real-claude.ts';

export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: {
    properties: Record<string, { type: string; enum?: string[]; description?: string }>;
    required?: string[];
  };
}

/** What the real binary's browser server answers to `tools/list`. It is asked nothing else. */
export async function realTools(): Promise<ToolDescription[]> {
  using home = mkdtempDisposableSync(join(tmpdir(), 'claude-home-'));
  await using api = serveApp({});
  const { command } = realClaude({ api, home: home.path }).config;
  const server = execa(command, ['--claude-in-chrome-mcp'], { reject: false, timeout: 60_000, cwd: home.path });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.tools;
      send({ method: 'notifications/initialized' });
      send({ id: 2, method: 'tools/list' });
    }
    throw new Error(`The browser server listed no tools: ${(await server).stderr}`);
  } finally {
    server.kill();
    await server;
  }
}
