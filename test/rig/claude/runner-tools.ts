import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

/** The server entry in the `--mcp-config` file that the runner has given claude. */
export function serverIn(args: string[]) {
  return JSON.parse(readFileSync(args[args.lastIndexOf('--mcp-config') + 1], 'utf8')).mcpServers.runner;
}

/** Connects to the runner's MCP server with the official client. */
export async function connectToRunner({ url, headers }) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return {
    list: async () => (await client.listTools()).tools,
    async call(name: string, input = {}) {
      const { content, isError = false } = await client.callTool({ name, arguments: input }, { timeout: 30 * 60_000 });
      const image = content.find(({ type }) => type === 'image')?.data;
      return { text: content.flatMap(({ text }) => text ?? []).join('\n'), isError, ...(image && { image }) };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
