import type { Frame } from 'playwright-core';
import { z } from 'zod';
import type { Tab } from '../../browser/page/tab.ts';
import type { Config } from '../../config/resolve.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { MASK } from '../../system/redactor.ts';
import { UNIQUE } from '../files/placeholders.ts';

/** An element of Playwright's aria snapshot. A piece of text has the role `text`. */
export interface PageNode {
  role: string;
  name?: string;
  text?: string;
  ref?: string;
  /** The element's ARIA states, such as `checked` or `disabled`. */
  states: string[];
  isClickable?: boolean;
  /** A heading's level. */
  level?: unknown;
  children: PageNode[];
}

/** An open tab, with the secrets to mask before its page is shown to claude. */
export interface PageView {
  tab: Tab;
  config: Config;
  /** Secret values. A text field that holds one of them is masked completely. */
  secrets: string[];
  masked(text: string): string;
  signal: AbortSignal;
}

const STATES = ['checked', 'selected', 'pressed', 'expanded', 'disabled', 'invalid', 'required'];
export const ROW = /^(row|listitem|option|article|treeitem|menuitem)$/;
const MAX_ROW_SIZE = 30;
const TIMEOUT = 15_000;

const rawNode = z.looseObject({
  role: z.string(),
  ...z
    .object({ name: z.string(), text: z.string(), ref: z.string(), cursor: z.string(), baseURI: z.string() })
    .partial().shape,
  children: z.array(z.unknown()).default([]),
});

/** Reads the page's aria snapshot. Masks secrets, writes `{unique}` for its value, and omits other sites' frames. */
export async function readPageTree({ tab, config, secrets, masked, signal }: PageView): Promise<PageNode> {
  const markEditors = (isMarked: boolean): Promise<unknown> =>
    // A frame may be detached meanwhile.
    tab.answered(Promise.allSettled(tab.page.frames().map((frame) => frame.evaluate(markAsTextbox, isMarked))), signal);
  await markEditors(true);
  const raw = await tab.page.ariaSnapshotJSON({ mode: 'ai', timeout: TIMEOUT }).finally(() => markEditors(false));
  // Playwright's aria snapshot includes the values of password fields, so collect them for masking.
  const passwords = await tab.answered(Promise.all(tab.page.frames().map(passwordsIn)), signal);
  const hidden = new Set([...passwords.flat(), ...secrets].map(tidy));
  const shown = (text: string | undefined): string | undefined => (text && masked(tidy(text))) || undefined;

  const convert = (given: unknown): PageNode => {
    const node = rawNode.parse(typeof given === 'string' ? { role: 'text', text: given } : given);
    const { role, name, text, ref, baseURI = '' } = node;
    const isForeign = isOnOtherSite(baseURI, config);
    const isField = role === 'textbox' || role === 'searchbox';
    const holdsSecret =
      isField && [text, ...node.children].some((value) => typeof value === 'string' && hidden.has(tidy(value)));
    return {
      role,
      // A field that is hidden from screen readers only serves a widget, which has another one for the user.
      ref: isField && node.ariaHidden ? undefined : ref,
      name: shown(name),
      level: node.level,
      isClickable: node.cursor === 'pointer',
      text: isForeign ? '(another site)' : holdsSecret ? MASK : shown(text),
      states: STATES.filter((state) => node[state]),
      children: isForeign || holdsSecret ? [] : node.children.map(convert),
    };
  };
  return convert({ role: 'generic', children: raw });
}

/** All the text that a person would read in the node. */
export function textOf({ name, text, children }: PageNode): string {
  const inner = [text, ...children.map(textOf)].filter(Boolean).join(' ');
  return name && !inner.includes(name) ? `${name} ${inner}`.trim() : inner;
}

/** Whether the node is a list row that shows `{unique}`. A plain `div` counts as a row if it is small enough. */
export function isOwnRow(node: PageNode): boolean {
  const inner = descendantsOf(node);
  const isOfPage = ({ role, level }: PageNode): boolean => role === 'textbox' || (role === 'heading' && level === 1);
  const isPlainRow =
    node.role === 'generic' && node.children.length > 1 && inner.length < MAX_ROW_SIZE && !inner.some(isOfPage);
  const showsUnique = (one: PageNode): boolean => !/box$/.test(one.role) && `${one.name}${one.text}`.includes(UNIQUE);
  return (ROW.test(node.role) || isPlainRow) && [node, ...inner].some(showsUnique);
}

/** The node with this snapshot `ref`, followed by its ancestors, nearest first. */
export function pathTo(ref: string, node: PageNode): PageNode[] | undefined {
  if (node.ref === ref) return [node];
  for (const child of node.children) {
    const path = pathTo(ref, child);
    if (path) return [...path, node];
  }
  return undefined;
}

export function descendantsOf({ children }: PageNode): PageNode[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

// Runs inside the page. The snapshot leaves out an editor that has no role, so it gets one for that time.
function markAsTextbox(isMarked: boolean): void {
  const ROLE = 'textbox runner-editor';
  const editors = isMarked ? '[contenteditable]:read-write:not([role])' : `[role="${ROLE}"]`;
  for (const editor of document.querySelectorAll(editors)) editor.role = isMarked ? ROLE : null;
}

function passwordsIn(frame: Frame): Promise<string[]> {
  const values = frame
    .locator('input[type=password]')
    .evaluateAll((all: HTMLInputElement[]) => all.map(({ value }) => value));
  // Reading fails if the frame was detached meanwhile.
  return values.catch(() => []);
}

// Removes private-use characters, which icon fonts draw as icons.
function tidy(text: string): string {
  return text.replace(/[\p{Co}\s]+/gu, ' ').trim();
}
