import { within } from '../system/waiting.ts';

interface Closable {
  close(): Promise<void>;
}

/** Closes a page or a context, which may still be opening. A browser that hangs or has died cannot hold the caller up. */
export async function closeWithin(milliseconds: number, target: Closable | Promise<Closable>): Promise<void> {
  const closing = 'close' in target ? target.close() : target.then((opened) => opened.close());
  await within(milliseconds, closing).catch(() => {});
}
