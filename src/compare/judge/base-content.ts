import type { Capture } from '../capture.ts';

/** What the base has shown so far, on any page and to any role. It helps to tell data from wording. */
export class BaseContent {
  readonly texts = new Set<string>();

  add({ page }: Capture): void {
    for (const { text } of page?.lines ?? []) this.texts.add(text);
  }
}
