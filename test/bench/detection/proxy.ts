import type { Case } from './cases/case.ts';
import type { Plant } from './plants.ts';

/** Stands between the browser and an app, and changes the answers to the pages that have a case. */
export class PlantingProxy {
  readonly #server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch: (request) => this.#answer(request),
    // The browser drops its requests when it leaves a page.
    error: (error) => new Response(error.message, { status: 502 }),
  });
  readonly url = this.#server.url.origin;
  readonly #applied = new Set<Plant>();
  readonly #faulty = new Set<Plant>();
  #cases: Case[] = [];

  constructor(readonly appUrl: string) {}

  /** Takes at most one case for each route. */
  plant(cases: Case[]): void {
    this.#cases = cases;
    this.#applied.clear();
  }

  hasApplied({ plants }: Case): boolean {
    return plants.every((plant) => this.#applied.has(plant) && !this.#faulty.has(plant));
  }

  async #answer(request: Request): Promise<Response> {
    const address = addressOf(request.url);
    let answer = await this.#forward(request, address);
    if (answer.status !== 200) return answer;
    if (address.includes('/immutable/')) return cacheable(answer);

    const isPage = request.headers.get('sec-fetch-dest') === 'document';
    const route = isPage ? address : addressOf(request.headers.get('referer') ?? request.url);
    for (const plant of this.#cases.find((one) => one.route === route)?.plants ?? []) {
      if (plant.request ? isPage || !address.includes(plant.request) : !isPage) continue;
      const changed = await this.#change(plant, await answer.clone().text(), request);
      if (changed === undefined) continue;
      this.#applied.add(plant);
      answer = changed instanceof Response ? changed : withBody(answer, changed);
    }
    return answer;
  }

  // A plant that throws answers 502, which would pass for a catch.
  async #change(plant: Plant, body: string, request: Request) {
    try {
      return await plant.change(body, (other) => this.#forward(request, other));
    } catch (error) {
      if (!request.signal.aborted) this.#faulty.add(plant);
      throw error;
    }
  }

  #forward({ method, headers: given, body, signal }: Request, address: string): Promise<Response> {
    const headers = new Headers(given);
    headers.set('accept-encoding', 'identity');
    // A 304 would have no body to change.
    for (const name of ['if-none-match', 'if-modified-since']) headers.delete(name);
    return fetch(this.appUrl + address, { method, headers, body, signal, redirect: 'manual' });
  }

  async [Symbol.asyncDispose]() {
    await this.#server.stop(true);
  }
}

function addressOf(url: string): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}

/** Temporal's development server lets no script be cached, which costs each of its pages 180 requests. */
function cacheable(answer: Response): Response {
  const headers = { 'content-type': answer.headers.get('content-type'), 'cache-control': 'max-age=3600, immutable' };
  return new Response(answer.body, { headers });
}

function withBody(answer: Response, body: string): Response {
  const headers = new Headers(answer.headers);
  headers.delete('content-length');
  headers.set('cache-control', 'no-store');
  return new Response(body, { headers });
}
