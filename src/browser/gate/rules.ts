// The types of the request gate, which intercepts requests and applies rules to them. Rules work in every browser.

export interface Header {
  name: string;
  value: string;
}

/** A request as any browser reports it. */
export interface Sent {
  method: string;
  url: string;
  /** The resource type in lower case, such as `document`, `fetch` or `ping`. */
  type: string;
  body?: string | null;
}

/** A request that waits at the gate. */
export interface GatedRequest extends Sent {
  headers: Header[];
  /** The request follows a redirect. */
  isRedirect: boolean;
  /** Where a document will be shown. A gate over a whole browser does not know. */
  opens?: 'page' | 'frame' | 'popup';
}

export interface HttpAnswer {
  status: number;
  headers: Header[];
  body: Buffer;
}

export type GateVerdict =
  /** `headers` replace the request's, for this hop only. `onAnswer` sees the answer before the page does. */
  | { kind: 'pass'; headers?: Header[]; onAnswer?(answer: HttpAnswer): void }
  /** Never sent and never answered, so the page sees no error. A held document leaves its frame as it is. */
  | { kind: 'hold' }
  | { kind: 'abort' }
  /** Never sent. The page gets this answer. */
  | { kind: 'fake'; answer: HttpAnswer };

/** Returns undefined to leave the request to the next rule. A rule may be asked twice about a request that passes. */
export type Rule = (request: GatedRequest) => GateVerdict | undefined | Promise<GateVerdict | undefined>;

/**
 * Disposing of a gate aborts the requests that it holds. Do that before you close its pages, since Chrome may send a held
 * request as its page closes. The gate's rules stay in force.
 */
export type Gate = AsyncDisposable;

export interface LiftableGate extends Gate {
  /** Ends the interception. */
  lift(): Promise<void>;
}

/** These headers describe how a body was transferred, and are wrong for a decoded body that is replayed. */
const TRANSFER_HEADERS = /^(content-length|content-encoding|transfer-encoding)$/i;

/** The first verdict wins. A request that no rule judges passes, and one that makes a rule throw is not sent. */
export async function judge(request: GatedRequest, rules: readonly Rule[]): Promise<GateVerdict> {
  for (const rule of rules) {
    const verdict = await Promise.try(rule, request).catch((): GateVerdict => ({ kind: 'abort' }));
    if (verdict?.kind === 'hold' && request.type === 'document')
      return { kind: 'fake', answer: { status: 204, headers: [], body: Buffer.alloc(0) } };
    if (verdict) return verdict;
  }
  return { kind: 'pass' };
}

/** An answer that can be faked later. `body` is already decoded. */
export function answerOf(status: number, headers: Header[], body: Buffer): HttpAnswer {
  return { status, headers: headers.filter(({ name }) => !TRANSFER_HEADERS.test(name)), body };
}

export function headerList(headers: Record<string, string>): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}
