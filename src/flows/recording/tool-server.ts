import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { version } from '../../../package.json';
import { Refusal } from './read-step.ts';
import type { Recorder } from './recorder.ts';

export const SERVER_NAME = 'runner';

export interface ToolServer extends AsyncDisposable {
  /** The content of claude's `--mcp-config` file. */
  mcpConfig: object;
}

/** Runs a call. It rejects with a `Refusal` for what claude can mend. */
export type RunTool = (call: () => Promise<string> | string) => Promise<string>;

// The system prompt describes a step. As a schema it would be several times as long, and its errors less clear.
const step = z.looseObject({});
const reason = z.string().trim().min(1).max(1000);

/** Serves the recorder's tools on loopback, to whoever has the token. */
export function serveTools(recorder: Recorder, run: RunTool): ToolServer {
  const authorization = `Bearer ${crypto.randomUUID()}`;
  // A proof takes minutes, and a stream shows claude that the server is still there.
  const handler = createMcpHandler(() => toolsOf(recorder, run), { responseMode: 'sse' });
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch: (request) =>
      request.headers.get('authorization') === authorization
        ? handler.fetch(request)
        : new Response(null, { status: 401 }),
  });
  const entry = { type: 'http', url: `${server.url}mcp`, headers: { Authorization: authorization } };
  return {
    mcpConfig: { mcpServers: { [SERVER_NAME]: entry } },
    async [Symbol.asyncDispose]() {
      await handler.close();
      await server.stop(true);
    },
  };
}

function toolsOf(recorder: Recorder, run: RunTool): McpServer {
  const server = new McpServer({ name: SERVER_NAME, version });
  const add = <Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    shape: Shape,
    call: (input: z.output<z.ZodObject<Shape>>) => Promise<string> | string,
  ): void => {
    const inputSchema: z.ZodType = z.strictObject(shape);
    server.registerTool(name, { description, inputSchema }, async (input) => {
      try {
        return { content: [{ type: 'text', text: await run(() => call(input as z.output<z.ZodObject<Shape>>)) }] };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { content: [{ type: 'text', text: error.message }], isError: true };
      }
    });
  };

  add(
    'look',
    'Shows the page, with a ref for each element. Long lists are folded.',
    { find: z.string().max(200).optional().describe('Show only the parts that hold this text, or have this role.') },
    ({ find }) => recorder.look(find || undefined),
  );
  add(
    'act',
    'Runs steps in order, keeps those that work, and stops at the first that fails. Then it shows the page.',
    {
      steps: z.array(step).min(1).max(200),
      afterwards: z.boolean().optional().describe('True if these steps are the clean-up.'),
    },
    ({ steps, afterwards = false }) => recorder.act(steps, afterwards),
  );
  add('restart', 'Starts again in a clean session, with no steps but the opening goto, and no clean-up.', {}, () =>
    recorder.restart(),
  );
  add(
    'finish',
    "Has the runner replay and prove the recording, and gives the runner's verdict. It can take some minutes.",
    {
      failing: step.optional().describe('One last step that should work, and does not because the app is at fault.'),
      answerOnly: reason.optional().describe('Why the flow sends a write, yet has nothing that it could read back.'),
    },
    (input) => recorder.finish(input),
  );
  add('give_up', 'Ends the attempt with no recording.', { reason }, (input) => recorder.giveUp(input.reason));
  return server;
}
