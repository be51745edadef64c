import type { EventEmitter } from 'node:events';
import type { Page } from 'playwright-core';

/** Notes the listeners of a page and its context. Returns a function that removes those that were added since. */
export function markListeners(page: Page): () => void {
  // Playwright's types leave out the methods that list an emitter's listeners.
  const emitters = [page, page.context()] as unknown as EventEmitter[];
  const listenersOf = (emitter: EventEmitter) =>
    emitter.eventNames().flatMap((event) => emitter.listeners(event).map((listener) => ({ emitter, event, listener })));
  const marked = new Set(emitters.flatMap(listenersOf).map(({ listener }) => listener));
  return () => {
    for (const { emitter, event, listener } of emitters.flatMap(listenersOf))
      if (!marked.has(listener)) emitter.off(event, listener as () => void);
  };
}
