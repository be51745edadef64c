import { z } from 'zod';

/**
 * An optional field. claude's events change between releases, so a value of an unexpected type is treated as missing.
 */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const count = z.number().catch(0);

const toolOutput = z
  .union([
    z.string(),
    z.array(z.object({ text: z.string().catch('') })).transform((parts) => parts.map(({ text }) => text).join('\n')),
  ])
  .catch('');

const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    id: z.string(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: toolOutput,
    is_error: maybe(z.boolean()),
  }),
]);
const usage = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
});
const message = z.object({
  id: maybe(z.string()),
  model: maybe(z.string()),
  usage: maybe(usage),
  content: z.array(maybe(block)),
});

const claudeEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    mcp_servers: maybe(z.array(z.object({ name: z.string(), status: z.string() }))),
    tools: maybe(z.array(z.string())),
    apiKeySource: maybe(z.string()),
  }),
  z.object({ type: z.literal('assistant'), message, error: maybe(z.string()) }),
  z.object({ type: z.literal('user'), message }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({
      status: z.string(),
      resetsAt: maybe(z.number()),
      utilization: maybe(z.number()),
      unifiedWindows: maybe(z.record(z.string(), maybe(z.object({ utilization: z.number() })))),
      isUsingOverage: maybe(z.boolean()),
      overageStatus: maybe(z.string()),
      errorCode: maybe(z.string()),
    }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string().catch(''),
    is_error: z.boolean().catch(false),
    api_error_status: maybe(z.number()),
    result: maybe(z.string()),
    errors: maybe(z.array(z.string())),
    num_turns: count,
    total_cost_usd: count,
    usage: maybe(usage),
    modelUsage: maybe(z.record(z.string(), z.object({ provider: maybe(z.string()) }))),
    permission_denials: z.array(z.object({ tool_name: z.string(), tool_use_id: maybe(z.string()) })).catch([]),
  }),
]);

export type ClaudeEvent = z.infer<typeof claudeEvent>;
export type EventOfClaude<Type extends ClaudeEvent['type']> = Extract<ClaudeEvent, { type: Type }>;
export type ToolUse = Extract<z.infer<typeof block>, { type: 'tool_use' }>;
export type ToolResult = Extract<z.infer<typeof block>, { type: 'tool_result' }>;

/** Parses one line of `--output-format stream-json`. Returns undefined for events that the runner does not use. */
export function parseClaudeEvent(line: string): ClaudeEvent | undefined {
  try {
    return claudeEvent.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
