/** A tab in the list that Claude in Chrome adds to its replies. Its title comes first, and is the page's own text. */
const LISTED_TAB = /^ *• tabId (\S+): ".*" \("?(\S+?)"?\)$/gm;

/** The address of a tab, if a reply of Claude in Chrome gives it. Without `tabId`, that of the last tab listed. */
export function tabUrlIn(reply: string, tabId: unknown): string | undefined {
  const start = reply.lastIndexOf('Tab Context:');
  if (start < 0) return undefined;
  const context = reply.slice(start);
  const wanted = `${tabId ?? /Executed on tabId: (\S+)/.exec(context)?.[1] ?? ''}`;
  const tab = [...context.matchAll(LISTED_TAB)].findLast(([, id]) => wanted === '' || id === wanted);
  return tab?.[2] ?? /^- URL: (\S+)$/m.exec(context)?.[1];
}
