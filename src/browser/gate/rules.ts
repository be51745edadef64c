// Types for the request gate, which intercepts requests and applies rules to them. Rules work in every browser.

export interface Header {
  name: string;
  value: string;
}

/** A network request, in a form that is the same for every browser. */
export interface Sent {
  method: string;
  url: string;
  /** The resource type in lower case, such as `document`, `fetch` or `ping`. */
  type: string;
  body?: string | null;
}

/** An intercepted request that is paused until the rules have judged it. */
export interface GatedRequest extends Sent {
  headers: Header[];
  /** Whether the request is the result of a redirect. */
  isRedirect: boolean;
  /** For a document request: where the document will be shown. Undefined if a whole browser is intercepted. */
  opens?: 'page' | 'frame' | 'popup';
}

export interface HttpAnswer {
  status: number;
  headers: Header[];
  body: Buffer;
}

export type GateVerdict =
  /** Send the request. `headers` replace its own for this hop. `onAnswer` gets the response before the page does. */
  | { kind: 'pass'; headers?: Header[]; onAnswer?(answer: HttpAnswer): void }
  /** Leave the request pending, so the page sees no error. For a navigation, the frame stays on its document. */
  | { kind: 'hold' }
  | { kind: 'abort' }
  /** Do not send the request, and give the page this response instead. */
  | { kind: 'fake'; answer: HttpAnswer };

/** Decides what happens to a request, or returns undefined to ask the next rule. May run twice for one request. */
export type Rule = (request: GatedRequest) => GateVerdict | undefined | Promise<GateVerdict | undefined>;

/**
 * An active request interception. Disposing of it aborts the held requests, and leaves the rules in force. Do that
 * before you close its pages, since Chrome may send a held request when its page closes.
 */
export type Gate = AsyncDisposable;

export interface LiftableGate extends Gate {
  /** Ends the interception. */
  lift(): Promise<void>;
}

/** These headers describe how a body was transferred, and are wrong for a decoded body that is replayed. */
const TRANSFER_HEADERS = /^(content-length|content-encoding|transfer-encoding)$/i;

/** Returns the verdict of the first rule that has one, or else "pass". If a rule throws, the request is aborted. */
export async function judge(request: GatedRequest, rules: readonly Rule[]): Promise<GateVerdict> {
  for (const rule of rules) {
    const verdict = await Promise.try(rule, request).catch((): GateVerdict => ({ kind: 'abort' }));
    if (verdict?.kind === 'hold' && request.type === 'document')
      return { kind: 'fake', answer: { status: 204, headers: [], body: Buffer.alloc(0) } };
    if (verdict) return verdict;
  }
  return { kind: 'pass' };
}

/** Builds a response that can be replayed to a page later. `body` must already be decoded. */
export function answerOf(status: number, headers: Header[], body: Buffer): HttpAnswer {
  return { status, headers: headers.filter(({ name }) => !TRANSFER_HEADERS.test(name)), body };
}

export function headerList(headers: Record<string, string>): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}
