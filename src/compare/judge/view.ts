// A capture's content in the form that is compared: normalized, and alike for a page and a file.

import type { Content, Group, Item } from '../../browser/view/content-model.ts';
import { isIn } from '../../browser/view/page-model.ts';
import type { Capture } from '../capture.ts';
import type { Side } from '../version.ts';
import { contentOfFile } from './files.ts';
import { type Normalize, normalizersOf, withoutTimestamps } from './normalize.ts';

export const TITLE_SLOT = 'title';

export interface Entry extends Item {
  /** The item as it was read, for messages and marks. */
  raw: Item;
}

export interface View {
  capture: Capture;
  normalize: Normalize;
  /** The route on which the probe ended. */
  route: string;
  entries: Entry[];
  groups: Group[];
  foldedText: string;
}

export type Views = Record<Side, View>;

/** Whether two captures differ in nothing but the app's own address. Most do, and then need no views. */
export function areEqual(one: Capture, other: Capture): boolean {
  const textOf = (capture: Capture): string => JSON.stringify(capture).replaceAll(new URL(capture.appUrl).host, '\0');
  return textOf(one) === textOf(other);
}

export function viewsOf(base: Capture, head: Capture): Views {
  const normalizers = normalizersOf(base, head);
  return { base: viewOf(base, normalizers.base), head: viewOf(head, normalizers.head) };
}

export function viewOf(capture: Capture, normalize: Normalize): View {
  const { items, groups, foldedText } = contentOf(capture);
  const addressOf = (url: string): string => withoutTimestamps(normalize(url)) || '/';
  const entryOf = (raw: Item): Entry => ({
    ...raw,
    raw,
    text: normalize(raw.text),
    label: raw.label && normalize(raw.label),
    name: raw.name && normalize(raw.name),
    pieces: raw.pieces?.map(normalize),
    address: raw.address && addressOf(raw.address),
    state: raw.state?.value ? { ...raw.state, value: withoutTimestamps(normalize(raw.state.value)) } : raw.state,
    options: raw.options?.map((option) => ({
      ...option,
      value: withoutTimestamps(normalize(option.value)),
      label: normalize(option.label),
    })),
  });
  return { capture, normalize, route: addressOf(capture.url), entries: items.map(entryOf), groups, foldedText };
}

export function isInLayout(entry: Item): boolean {
  return isIn(entry, 'layout');
}

function contentOf({ page, file }: Capture): Content {
  if (!page) return contentOfFile(file?.contentType ?? '', file?.text ?? '');
  const title: Item[] = page.title ? [{ kind: 'text', text: page.title, slot: TITLE_SLOT, regions: [] }] : [];
  return { ...page.content, items: [...page.content.items, ...title] };
}
