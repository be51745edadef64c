// A proxy that lets sandboxed programs reach the allowed hosts through HTTPS_PROXY. It forwards to the user's own
// proxy, if any.
import type { Address } from './policy.ts';

export interface Proxy extends AsyncDisposable {
  port: number;
}

export async function startProxy(allowed: Address[], env: Record<string, string | undefined>): Promise<Proxy> {
  const { RequestError, Server } = await import('proxy-chain');
  const upstream = env.HTTPS_PROXY ?? env.https_proxy;
  const direct = (env.NO_PROXY ?? env.no_proxy ?? '').split(/[\s,]+/).map((entry) => entry.replace(/^\*?\.?/, ''));
  const server = new Server({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ hostname, port }) {
      if (!allowed.some((one) => one.host === hostname.toLowerCase() && one.port === Number(port)))
        throw new RequestError(`The sandbox refused ${hostname}:${port}. Add it to fix.sandbox.connect.`, 403);
      const isDirect = direct.some((domain) => `.${hostname}`.endsWith(`.${domain}`));
      return { upstreamProxyUrl: isDirect ? undefined : upstream || undefined };
    },
  });
  await server.listen();
  return { port: server.port, [Symbol.asyncDispose]: () => server.close(true) };
}

export function proxyVariables({ port }: Proxy): Record<string, string> {
  const [url, local] = [`http://127.0.0.1:${port}`, 'localhost,127.0.0.1,::1'];
  return { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: local, http_proxy: url, https_proxy: url, no_proxy: local };
}
