import type { Page } from 'playwright-core';

/** The user's function that a `run` step calls, and the `{unique}` value to pass to it. */
export interface FunctionCall {
  file: string;
  name: string;
  unique: string;
}

/** Calls the user's own function. */
export async function callFunction({ file, name, unique }: FunctionCall, page: Page): Promise<void> {
  const exported: unknown = (await import(file))[name];
  if (typeof exported !== 'function') throw new Error(`the file exports no function named ${name}`);
  await exported(page, { unique });
}

/** Playwright's own id of a page, which is the same for all clients of its browser. */
export function idOf(page: Page): string {
  return (page as unknown as { _guid: string })._guid;
}
