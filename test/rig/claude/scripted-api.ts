export interface Conversation {
  system: string;
  /** The text of the first user message, with whatever claude adds to it. */
  prompt: string;
  tools: string[];
  /** How many conversations came before this one. */
  index: number;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

const API_ERRORS = {
  401: { status: 401, type: 'authentication_error', message: 'invalid x-api-key' },
  429: { status: 429, type: 'rate_limit_error', message: 'Too many requests' },
  500: { status: 500, type: 'api_error', message: 'Internal server error' },
  529: { status: 529, type: 'overloaded_error', message: 'Overloaded' },
  billing: { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low to access the API.' },
};

/** Text goes out with the next tool call, or at the end. After an error, claude's retry gets the next move. */
type Move =
  | { tool: string; input: object }
  | { text: string }
  | { error: keyof typeof API_ERRORS; headers?: Record<string, string> }
  | { stall: true };

/** A part of a model. Yielding a tool call gives its result. */
export type Steps<Value = void> = AsyncGenerator<Move, Value, ToolResult>;
export type Model = (conversation: Conversation) => Steps<unknown>;

export type Block = { type: string; text?: string; content?: Content; is_error?: boolean; [field: string]: unknown };
type Content = string | Block[];

export interface ApiRequest {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string }[];
  metadata: { user_id: string };
}

/** What the model does when it is asked once. */
type Turn = { blocks: Block[] } | Extract<Move, { error: unknown } | { stall: true }>;

export type ScriptedApi = ReturnType<typeof startScriptedApi>;

/** A Messages API on loopback, played by `model`. Disposing throws if the model did. */
export function startScriptedApi(model: Model) {
  const requests: ApiRequest[] = [];
  const conversations: Conversation[] = [];
  const sessions = new Map<string, Steps<unknown>>();
  const failures: unknown[] = [];

  function stepsFor({ metadata, system, messages, tools = [] }: ApiRequest): Steps<unknown> {
    // The user id holds the id of claude's session.
    const known = sessions.get(metadata.user_id);
    if (known) return known;
    const conversation = {
      system: textOf(system),
      prompt: textOf(messages.find(({ role }) => role === 'user')?.content),
      tools: tools.map(({ name }) => name),
      index: conversations.length,
    };
    const steps = model(conversation);
    conversations.push(conversation);
    sessions.set(metadata.user_id, steps);
    return steps;
  }

  async function ask(request: ApiRequest): Promise<Turn> {
    requests.push(request);
    return takeTurn(stepsFor(request), request);
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    async fetch(incoming) {
      if (new URL(incoming.url).pathname !== '/v1/messages') return new Response(null, { status: 404 });
      const request: ApiRequest = await incoming.json();
      const turn = await ask(request);
      if ('error' in turn) return errorResponse(API_ERRORS[turn.error], turn.headers);
      return 'stall' in turn ? stalled(request.model) : streamed(request.model, turn.blocks);
    },
    error(error) {
      failures.push(error);
      return errorResponse({ status: 400, type: 'invalid_request_error', message: `The model threw: ${error}` });
    },
  });

  return {
    url: server.url.origin,
    /** Asks the model with no HTTP in between. */
    ask,
    requests,
    conversations,
    async [Symbol.asyncDispose]() {
      await server.stop(true);
      if (failures.length > 0) throw failures[0];
    },
  };
}

async function takeTurn(steps: Steps<unknown>, request: ApiRequest): Promise<Turn> {
  const blocks: Block[] = [];
  while (true) {
    const { done, value: move } = await steps.next(lastToolResult(request));
    if (done) return { blocks: blocks.length > 0 ? blocks : [{ type: 'text', text: 'Done.' }] };
    if ('error' in move || 'stall' in move) return move;
    if ('tool' in move) {
      const id = `toolu_${crypto.randomUUID().replaceAll('-', '')}`;
      return { blocks: [...blocks, { type: 'tool_use', id, name: move.tool, input: move.input }] };
    }
    blocks.push({ type: 'text', text: move.text });
  }
}

function lastToolResult({ messages }: ApiRequest): ToolResult {
  const blocks = messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  const result = blocks.findLast(({ type }) => type === 'tool_result');
  return { text: textOf(result?.content), isError: result?.is_error === true };
}

function textOf(content: Content = ''): string {
  return typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n');
}

function errorResponse({ status, ...error }: (typeof API_ERRORS)['billing'], headers?: HeadersInit): Response {
  return Response.json({ type: 'error', error }, { status, headers });
}

const EVENT_STREAM = { headers: { 'content-type': 'text/event-stream' } };

function streamed(model: string, blocks: Block[]): Response {
  const stopReason = blocks.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn';
  const body = [
    messageStart(model),
    ...blocks.flatMap(blockEvents),
    event('message_delta', { delta: { stop_reason: stopReason }, usage: { output_tokens: 50 } }),
    event('message_stop'),
  ];
  return new Response(body.join(''), EVENT_STREAM);
}

function stalled(model: string): Response {
  return new Response(new ReadableStream({ start: (stream) => stream.enqueue(messageStart(model)) }), EVENT_STREAM);
}

function messageStart(model: string): string {
  const usage = { input_tokens: 1000, output_tokens: 1 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage };
  return event('message_start', { message });
}

function blockEvents(block: Block, index: number): string[] {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    event('content_block_start', { index, content_block: { ...block, ...empty } }),
    event('content_block_delta', { index, delta }),
    event('content_block_stop', { index }),
  ];
}

function event(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}
