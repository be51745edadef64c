import { type ArrayNode, type ObjectNode, parseConfig } from './config-tree.ts';
import { entryText, propertyName, type Quote } from './source-text.ts';
import type { RouteEntry, Sections } from './survey.ts';

/** Code to insert into the config: either plain source text, or a property whose value is a list or an object. */
type Item = string | { key: string; brackets: '[]' | '{}'; items: Item[] };

interface Insertion {
  at: number;
  text: string;
}

/** The config file's formatting, which inserted code follows. */
interface Style {
  newline: string;
  indent: string;
  hasTrailingComma: boolean;
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

/**
 * Adds routes to a config's source, only ever inserting text, so comments and formatting survive. Undefined if the
 * route lists are computed.
 */
export async function insertRoutes(source: string, sections: Sections): Promise<string | undefined> {
  const tree = await parseConfig(source);
  if (!tree) return undefined;
  const { root, resolve, propertyOf } = tree;
  const property = propertyOf(root, 'routes');
  const routes = property && resolve(property.value);
  const quote = [routes, root].map((node) => node && quoteIn(textOf(source, node))).find(Boolean);
  const entriesOf = (entries: RouteEntry[]): Item[] => entries.map((entry) => entryText(entry, quote));
  const sectionOf = ([name, entries]: [string, RouteEntry[]]): Item => ({
    key: propertyName(name, quote),
    brackets: '[]',
    items: entriesOf(entries),
  });
  const wanted = Object.entries(sections).filter(([, entries]) => entries.length > 0);
  const additions = new Map<ArrayNode | ObjectNode, Item[]>();

  if (wanted.length === 0) return source;
  if (!routes) additions.set(root, [{ key: 'routes', brackets: '{}', items: wanted.map(sectionOf) }]);
  else if (routes.type !== 'ObjectExpression') return undefined;
  else {
    for (const [name, entries] of wanted) {
      const section = propertyOf(routes, name);
      const list = section && resolve(section.value);
      if (!list) additions.getOrInsert(routes, []).push(sectionOf([name, entries]));
      else if (list.type === 'ArrayExpression') additions.getOrInsert(list, []).push(...entriesOf(entries));
      else return undefined;
    }
  }

  const newline = /\r\n|\n|\r/.exec(source)?.[0] ?? '\n';
  const indent = /^[ \t]+(?=[^\s*])/m.exec(textOf(source, root))?.[0] ?? '  ';
  const insertions = [...additions].flatMap(([node, items]) => append(source, node, items, { newline, indent }));
  // Insert from the end, so that the earlier positions stay valid.
  return insertions
    .sort((a, b) => a.at - b.at)
    .reduceRight((text, { at, text: added }) => text.slice(0, at) + added + text.slice(at), source);
}

/**
 * The insertions that append items to an array or object literal, after its last item and comments. Each item gets its
 * own line if the closing bracket is on its own line.
 */
function append(
  source: string,
  node: ArrayNode | ObjectNode,
  items: Item[],
  { newline, indent }: Omit<Style, 'hasTrailingComma'>,
): Insertion[] {
  const last = (node.type === 'ArrayExpression' ? node.elements : node.properties).at(-1);
  const closing = Number(node.end) - 1;
  const hasTrailingComma = !last || source.slice(Number(last.end), closing).replace(COMMENT, '').includes(',');
  const style = { newline, indent, hasTrailingComma };
  const comma = last && !hasTrailingComma ? [{ at: Number(last.end), text: ',' }] : [];
  const margin = marginAt(source, closing);
  const closingLine = lineStart(source, closing);

  if (closingLine + margin.length === closing) {
    const isOnOwnLine = last && lineStart(source, Number(last.start)) > Number(node.start);
    const inner = isOnOwnLine ? marginAt(source, Number(last.start)) : margin + indent;
    return [...comma, { at: closingLine, text: asLines(items, inner, style) }];
  }
  if (!last) return [{ at: closing, text: newline + asLines(items, margin + indent, style) + margin }];
  const text = ` ${items.map(inline).join(', ')}${hasTrailingComma ? ',' : ''}`;
  return [...comma, { at: source.slice(0, closing).trimEnd().length, text }];
}

function asLines(items: Item[], margin: string, style: Style): string {
  const { newline, indent, hasTrailingComma } = style;
  const texts = items.map((item) => {
    if (typeof item === 'string') return margin + item;
    const [open, close] = item.brackets;
    return `${margin}${item.key}: ${open}${newline}${asLines(item.items, margin + indent, style)}${margin}${close}`;
  });
  return texts.join(`,${newline}`) + (hasTrailingComma ? ',' : '') + newline;
}

function inline(item: Item): string {
  if (typeof item === 'string') return item;
  const inner = item.items.map(inline).join(', ');
  return `${item.key}: ${item.brackets === '[]' ? `[${inner}]` : `{ ${inner} }`}`;
}

function quoteIn(code: string): Quote | undefined {
  const tokens = code.matchAll(new RegExp(`${COMMENT.source}|(['"])`, 'g'));
  return tokens.map(([, quote]) => quote as Quote | undefined).find(Boolean);
}

function textOf(source: string, { start, end }: Pick<ObjectNode, 'start' | 'end'>): string {
  return source.slice(Number(start), Number(end));
}

function lineStart(source: string, at: number): number {
  return Math.max(source.lastIndexOf('\n', at), source.lastIndexOf('\r', at)) + 1;
}

function marginAt(source: string, at: number): string {
  return /^[ \t]*/.exec(source.slice(lineStart(source, at), at))?.[0] ?? '';
}
