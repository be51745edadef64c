import { writeFileSync } from 'node:fs';
import { scriptOutput, tabContext } from './output-filter.ts';
import type { Spawn } from './spawn.ts';
import { auditLine, readTask, resultOf } from './task.ts';

const SERVER = 'claude-in-chrome';
const TAB_ID = 1;

/** Builders for the lines of `--output-format stream-json`. `fields` replace the defaults. */
export const events = {
  init: (fields: object = {}) => ({
    type: 'system',
    subtype: 'init',
    tools: ['Write', `mcp__${SERVER}__navigate`, `mcp__${SERVER}__javascript_tool`],
    mcp_servers: [{ name: SERVER, status: 'connected' }],
    model: 'sonnet',
    apiKeySource: 'none',
    claude_code_version: '2.1.358',
    ...fields,
  }),

  /** An API error is this with `{ error: 'rate_limit' }` or the like. */
  text: (text: string, fields: object = {}) => ({
    type: 'assistant',
    message: { role: 'assistant', content: [{ type: 'text', text }] },
    ...fields,
  }),

  toolUse: (id: string, name: string, input: object) => ({
    type: 'assistant',
    message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
  }),

  /** A list becomes text blocks, as from an MCP server. */
  toolResult: (id: string, content: string | string[], fields: object = {}) => ({
    type: 'user',
    message: {
      role: 'user',
      content: [
        {
          type: 'tool_result',
          tool_use_id: id,
          content: typeof content === 'string' ? content : content.map((text) => ({ type: 'text', text })),
          ...fields,
        },
      ],
    },
  }),

  /** Two events: the call of a browser tool, and its answer. */
  browserCall(tool: string, input: object, content: string | string[], fields: object = {}): object[] {
    const id = `toolu_${crypto.randomUUID()}`;
    return [events.toolUse(id, `mcp__${SERVER}__${tool}`, input), events.toolResult(id, content, fields)];
  },

  rateLimit: (fields: object = {}) => ({
    type: 'rate_limit_event',
    rate_limit_info: { status: 'rejected', rateLimitType: 'five_hour', ...fields },
  }),

  result: (fields: object = {}) => ({
    type: 'result',
    subtype: 'success',
    is_error: false,
    result: 'Done.',
    num_turns: 4,
    total_cost_usd: 0.02,
    usage: { input_tokens: 1000, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 200 },
    permission_denials: [],
    ...fields,
  }),
};

interface Audit {
  state?: string;
  passed?: number;
  failed?: number;
  http?: number;
  errors?: string[];
  /** By default the task's path. */
  at?: string;
  /** Fields of the `result` event; with `false` there is none. */
  result?: object | false;
}

/** Plays a whole honest audit with no browser, by default one in which three checks pass. */
export async function audits(spawn: Spawn, audit: Audit = {}): Promise<void> {
  const task = readTask(spawn.prompt);
  const { state = 'done', errors = [], failed = errors.length, http, at = new URL(task.url).pathname, result } = audit;
  const passed = audit.passed ?? (state === 'done' ? 3 : 0);
  const answer = { line: auditLine(task.attempt, { state, passed, failed, http }), at, errors };
  const content = JSON.stringify(resultOf(task, answer));
  const context = tabContext(TAB_ID, task.url);
  const script = { action: 'javascript_exec', text: task.script, tabId: TAB_ID };

  await spawn.print(
    events.init(),
    ...events.browserCall('navigate', { url: task.url, tabId: TAB_ID }, [`Navigated to ${task.url}`, context]),
    ...events.browserCall('javascript_tool', script, [scriptOutput(answer), context]),
    events.toolUse('toolu_write', 'Write', { file_path: task.resultFile, content }),
  );
  writeFileSync(task.resultFile, content);
  await spawn.print(events.toolResult('toolu_write', `File created successfully at: ${task.resultFile}`));
  if (result !== false) await spawn.print(events.result(result));
}
