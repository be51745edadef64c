// Intercepts requests in Firefox over WebDriver BiDi. A request can be passed, optionally with new headers, or aborted.

import { type GatedRequest, type GateVerdict, type Header, judge, type Rule } from '../../gate/rules.ts';
import type { Bidi } from './bidi.ts';

interface BidiHeader {
  name: string;
  value: { type: 'string'; value: string };
}

/** Applies the rules to every request of the browser. The rules do not get a request's body or type. */
export async function gateFirefox(bidi: Bidi, rules: readonly Rule[]): Promise<void> {
  /** The rules' verdict on each paused request, by request id. */
  const verdicts = new Map<string, Promise<GateVerdict>>();

  bidi.incoming.push(({ method, params }) => {
    if (method === 'network.fetchError' || method === 'network.responseStarted')
      verdicts.delete(params.request.request);
    if (method !== 'network.beforeRequestSent' || !params.isBlocked) return true;
    const { request } = params.request;
    const gated: GatedRequest = {
      method: params.request.method,
      url: params.request.url,
      type: 'other',
      headers: params.request.headers.map(fromBidi),
      isRedirect: params.redirectCount > 0,
    };
    verdicts.set(request, judge(gated, rules));
    // If Playwright intercepts the request too, Playwright sends the command that continues it.
    if (params.intercepts.length > 1) return true;
    Object.assign(params, { isBlocked: false, intercepts: undefined });
    // The command fails if the page has cancelled the request meanwhile.
    bidi.send('network.continueRequest', { request }).catch(() => {});
    return true;
  });

  // Delay each `continueRequest` command until the rules have a verdict, then rewrite the command to match it.
  bidi.outgoing.push((command) => {
    const request = command.method === 'network.continueRequest' && command.params.request;
    const pending = verdicts.get(request);
    verdicts.delete(request);
    pending
      ?.then((verdict) => {
        if (verdict.kind === 'pass') command.params.headers = verdict.headers?.map(toBidi);
        else Object.assign(command, { method: 'network.failRequest', params: { request } });
        bidi.resend(command);
      })
      .catch(() => {});
    return !pending;
  });
  await bidi.send('network.addIntercept', { phases: ['beforeRequestSent'] });
}

function fromBidi({ name, value }: BidiHeader): Header {
  return { name, value: value.value };
}

function toBidi({ name, value }: Header): BidiHeader {
  return { name, value: { type: 'string', value } };
}
