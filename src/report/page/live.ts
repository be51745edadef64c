import { createContext } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { View } from '../view.ts';

const POLL = 700;
const TIMEOUT = 5000;

export const ViewContext = createContext<View>({ files: {} });

/** Polls the dashboard for new data. `trouble` says why polling fails. A static report does not poll. */
export function useLiveView(first: View): { view: View; trouble?: string } {
  const [view, setView] = useState(first);
  const [trouble, setTrouble] = useState<string>();

  useEffect(() => {
    if (!first.live) return;
    const untilReleased = watchPointer();
    async function poll(seen: string | null): Promise<void> {
      let etag: string | null = null;
      try {
        const headers: HeadersInit = seen ? { 'if-none-match': seen } : {};
        const response = await fetch(`view.json${location.search}`, { headers, signal: AbortSignal.timeout(TIMEOUT) });
        if (response.status >= 400) throw new Error(`HTTP ${response.status}. ${await response.text()}`);
        const next = response.ok ? await response.json() : undefined;
        await untilReleased();
        if (next) setView(next);
        setTrouble(undefined);
        etag = response.headers.get('etag');
      } catch (error) {
        setTrouble(explain(error as Error));
      }
      setTimeout(poll, POLL, etag);
    }
    setTimeout(poll, POLL, null);
  }, [first]);
  return { view, trouble };
}

export interface PostResult {
  isOk: boolean;
  text: string;
}

/** Sends a request to the dashboard, and returns the text of its response. */
export async function post(action: string, body?: string): Promise<PostResult> {
  const response = await fetch(action, { method: 'POST', body, signal: AbortSignal.timeout(TIMEOUT) }).catch(
    () => undefined,
  );
  return { isOk: response?.ok ?? false, text: (await response?.text()) ?? 'The dashboard does not answer.' };
}

/** Sorts items by when they first appeared, so that live updates do not move the rows that the user is reading. */
export function useStableOrder<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const positions = useRef(new Map<string, number>()).current;
  for (const item of items) if (!positions.has(keyOf(item))) positions.set(keyOf(item), positions.size);
  const positionOf = (item: Item): number => positions.get(keyOf(item)) ?? 0;
  return [...items].sort((a, b) => positionOf(a) - positionOf(b));
}

function explain({ name, message }: Error): string {
  if (name === 'TypeError') return 'the dashboard has ended, or cannot be reached.';
  return /Timeout|Abort/.test(name)
    ? `the dashboard has not answered for ${TIMEOUT / 1000} s.`
    : `the dashboard's server failed: ${message}`;
}

// Returns a function that waits for the pointer's release. Re-rendering during a click could move its target away.
function watchPointer(): () => Promise<void> {
  let pressedAt = 0;
  addEventListener('pointerdown', () => (pressedAt = Date.now()), true);
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => (pressedAt = 0), true);
  return async () => {
    while (Date.now() - pressedAt < TIMEOUT) await new Promise((resolve) => setTimeout(resolve, 50));
  };
}
