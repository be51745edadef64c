import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { version } from '../../package.json';
import { Refusal, type Tool } from './tool.ts';

export const SERVER_NAME = 'runner';

export interface ToolServer extends AsyncDisposable {
  /** The content of claude's `--mcp-config` file. */
  mcpConfig: object;
}

/** Serves tools over MCP on loopback, protected by a random token. One call may take up to `timeout` milliseconds. */
export function serveTools(tools: Tool[], timeout: number): ToolServer {
  const authorization = `Bearer ${crypto.randomUUID()}`;
  // A call can take minutes. A streamed response shows claude that the server is still alive.
  const handler = createMcpHandler(() => serverOf(tools), { responseMode: 'sse' });
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch: (request) =>
      request.headers.get('authorization') === authorization
        ? handler.fetch(request)
        : new Response(null, { status: 401 }),
  });
  // Without a timeout here, claude aborts a call that has been silent for 5 minutes.
  const entry = { type: 'http', url: `${server.url}mcp`, headers: { Authorization: authorization }, timeout };
  return {
    mcpConfig: { mcpServers: { [SERVER_NAME]: entry } },
    async [Symbol.asyncDispose]() {
      await handler.close();
      await server.stop(true);
    },
  };
}

function serverOf(tools: Tool[]): McpServer {
  const server = new McpServer({ name: SERVER_NAME, version });
  for (const { name, description, inputSchema, call } of tools) {
    server.registerTool(name, { description, inputSchema }, async (input) => {
      try {
        const answer = await call(input);
        if (typeof answer === 'string') return { content: [{ type: 'text', text: answer }] };
        const image = { type: 'image', mimeType: 'image/jpeg', data: answer.image.toString('base64') } as const;
        return { content: [{ type: 'text', text: answer.text }, image] };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { content: [{ type: 'text', text: error.message }], isError: true };
      }
    });
  }
  return server;
}
