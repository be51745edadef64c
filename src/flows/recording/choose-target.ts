// Turns a snapshot's reference, which is valid only for that snapshot, into a locator that works on every replay.
import type { ElementHandle } from 'playwright-core';
import { containsText } from '../../system/contains-text.ts';
import { MASK } from '../../system/redactor.ts';
import { descendantsOf, isOwnRow, type PageNode, pathTo, ROW, textOf } from '../browser-tools/page-tree.ts';
import { escapeBraces, filledIn, mapTexts, UNIQUE, usesUnique } from '../files/placeholders.ts';
import { type ElementQuery, ROLES } from '../files/steps.ts';
import { locate } from '../replay/locate.ts';
import type { Player } from '../replay/player.ts';
import { waysToFindDay } from './day-targets.ts';

/** How a step uses its element, which affects the choice of locator. */
export interface Purpose {
  /** True for `expect: visible`. The element's exact text is then being tested, so the locator keeps its numbers. */
  isExpectedVisible?: boolean;
  /** The text that the step expects. The locator must not use it, or a wrong text would look like a missing element. */
  value?: string;
  /** True if the step reads whatever the element shows. The locator must not use that text, or any number. */
  isRead?: boolean;
}

/** The attributes of an element that the snapshot leaves out. */
interface Markup {
  testId?: string;
  /** A field's `name` attribute. */
  field?: string;
  /** CSS selectors for the element, best first. None has a part that looks generated, such as an id with digits. */
  selectors: string[];
}

const NO_ROLE = /^(generic|none|presentation)$/;
const MAX_ANCESTORS = 10;
const MAX_NAME = 80;

/** Builds a stable locator for a snapshot `ref`. Undefined if the ref is stale, or only a position would find it. */
export async function chooseTarget(
  ref: string,
  page: PageNode,
  player: Player,
  purpose: Purpose,
): Promise<ElementQuery | undefined> {
  const path = pathTo(ref, page);
  const [node, ...parents] = path ?? [];
  const element = node && (await elementOf(node, player));
  if (!node || !element) return undefined;

  const inFrame = parents.findIndex(({ role }) => role === 'iframe');
  const frame = inFrame < 0 ? undefined : await chooseTarget(`${parents[inFrame]?.ref}`, page, player, {});
  const ancestors = parents.slice(0, inFrame < 0 ? -1 : inFrame);
  // A day is picked by its number, unless that number is what the step checks.
  const asDay = purpose.isRead || purpose.value ? [] : await element.evaluate(waysToFindDay);
  const ways = [...asDay, ...waysToFind(node, await element.evaluate(markupOf), purpose, player)];
  const scopes = await scopesAmong(ancestors, player);

  // A button in the flow's own row is always scoped to that row: it may be unique now, but not once there are more rows.
  const rows = ancestors.some(isOwnRow) && !ways.slice(0, 1).some(usesUnique) ? scopes.filter(usesUnique) : [];
  for (const tried of [rows, [undefined, ...scopes]]) {
    for (const candidate of ways.flatMap((way) => tried.map((scope) => ({ ...way, in: scope, frame })))) {
      const target = mapTexts<ElementQuery>(candidate, escapeBraces);
      if (await matchesOnly(element, target, player)) return target;
    }
  }
  return undefined;
}

/** Ways to find the element, the best first: its role and visible name come before its test id and its selectors. */
function waysToFind(
  node: PageNode,
  { testId, field, selectors }: Markup,
  { isExpectedVisible, value, isRead }: Purpose,
  player: Player,
): ElementQuery[] {
  const role = roleOf(node);
  const isField = /box$|^spinbutton$/.test(node.role);
  const text = isField ? '' : textOf(node);
  const name = node.name ?? text;
  const piece = text.includes(UNIQUE) ? UNIQUE : isExpectedVisible || isField ? text : stableTextOf(node);

  const wordsOf = (way: ElementQuery): string => way.name ?? way.text ?? way.label ?? way.has ?? '';
  const isUsable = (way: ElementQuery): boolean => {
    const words = wordsOf(way);
    const containsExpectedValue = value !== undefined && !usesUnique(value) && containsText(words, value);
    const isWhatIsRead = isRead && !isField && (/\d/.test(words) || (words === text && !usesUnique(words)));
    const wouldChange = isWhatIsRead || words.includes(MASK) || words.toLowerCase().includes(player.unique);
    return words !== '' && words.length <= MAX_NAME && !containsExpectedValue && !wouldChange;
  };
  const byRole: ElementQuery[] = role ? [{ role }] : [];
  const bySelector = selectors.map((css): ElementQuery => ({ css }));
  const byTestId: ElementQuery[] = testId ? [{ testId }] : [];
  const named = [...byRole.map((way) => ({ ...way, name })), isField ? { label: name } : { text }].filter(isUsable);
  const withPiece = (ways: ElementQuery[]): ElementQuery[] =>
    ways.map((way) => ({ ...way, has: piece })).filter(isUsable);

  // Find the flow's own row by `{unique}` alone: the rest of its text, such as a date, may change.
  if (isOwnRow(node)) return withPiece([...byRole, ...bySelector]);
  const ways = isExpectedVisible
    ? [named, withPiece([...byRole, ...byTestId, ...bySelector]), byTestId]
    : [
        named.filter((way) => !/\d/.test(wordsOf(way))),
        byTestId,
        field ? [{ field }] : [],
        withPiece(byRole),
        bySelector.filter(({ css }) => /^#|\[(?!type)/.test(`${css}`)),
        withPiece(bySelector),
        named,
      ];
  return [...ways.flat(), ...byRole, ...bySelector];
}

/** Candidates for the step's `in`: the ancestors that contain `{unique}`, and then the others, the nearest first. */
async function scopesAmong(ancestors: PageNode[], player: Player): Promise<ElementQuery[]> {
  const scopes: ElementQuery[] = [];
  for (const node of ancestors.slice(0, MAX_ANCESTORS)) {
    const role = roleOf(node);
    const { testId, selectors = [] } = (await (await elementOf(node, player))?.evaluate(markupOf)) ?? {};
    const kinds: ElementQuery[] = role
      ? [{ role }]
      : [...(testId ? [{ testId }] : []), ...selectors.map((css) => ({ css }))];
    const has = textOf(node).includes(UNIQUE) ? UNIQUE : stableTextOf(node);
    const isRow = ROW.test(node.role);
    if (role && node.name && !isRow && !/\d/.test(node.name)) scopes.push({ role, name: node.name });
    if (!isRow && has !== UNIQUE) scopes.push(...kinds);
    if (has) scopes.push(...kinds.map((kind) => ({ ...kind, has })));
  }
  return [...scopes.filter(usesUnique), ...scopes.filter((scope) => !usesUnique(scope))];
}

/** The element's first words that have no digit, or else its currency sign. A number may be a count, an id or a date, and so may change. */
function stableTextOf(node: PageNode): string | undefined {
  const texts = [node, ...descendantsOf(node)].flatMap(
    ({ name, text, children }) => (children.length === 0 && (name ?? text)) || [],
  );
  const pieces = texts
    .flatMap((text) => text.split(/\S*\d\S*|\[secret\]/))
    .map((piece) => piece.trim().slice(0, 40).trim());
  return pieces.find((piece) => /\p{L}{2}/u.test(piece)) ?? /\p{Sc}/u.exec(texts.join())?.[0];
}

function roleOf({ role }: PageNode): string | undefined {
  return ROLES.includes(role) && !NO_ROLE.test(role) ? role : undefined;
}

async function elementOf({ ref }: PageNode, { tab }: Player): Promise<ElementHandle<Element> | undefined> {
  const [element] = ref
    ? await tab.page
        .getByRef(ref)
        .elementHandles()
        .catch(() => [])
    : [];
  return element as ElementHandle<Element> | undefined;
}

function matchesOnly(element: ElementHandle<Element>, target: ElementQuery, { tab, unique }: Player): Promise<boolean> {
  return locate(tab.page, filledIn(target, { unique }))
    .evaluateAll((found, wanted) => found.length === 1 && found[0] === wanted, element)
    .catch(() => false);
}

// Runs inside the page.
function markupOf(element: Element): Markup {
  const looksStable = (text: string | null): text is string => /^[a-z/][a-z_/ .…-]*$/i.test(text ?? '');
  const name = element.getAttribute('name');
  const tag = CSS.escape(element.localName);
  const forTests = element.getAttributeNames().filter((one) => /^data-(test(-id)?|cy|qa)$/.test(one));
  // A link with a token or an id in its address, as in a mail, is still known by the start of its path.
  const path = element instanceof HTMLAnchorElement && /^(\/[a-z_-]+)+(?=[/.]|$)/i.exec(element.pathname)?.[0];
  const attributes = [...forTests, 'name', 'aria-label', 'title', 'placeholder', 'href', 'type'].flatMap(
    (attribute) => {
      const value = element.getAttribute(attribute);
      return looksStable(value) ? `${tag}[${attribute}="${value}"]` : [];
    },
  );
  const classes = [...element.classList].filter(
    (name) => /^[a-z][a-z_-]{3,}$/.test(name) && !/active|focus|hover|selected|visible|open/.test(name),
  );
  // A class that says what the element is, such as `order-row`, changes less often than one that styles it.
  const nounScore = (name: string): number =>
    Number(/item|row|card|entry|list|button|btn|menu|dialog|modal/.test(name));
  classes.sort((a, b) => nounScore(b) - nounScore(a));
  return {
    testId: element.getAttribute('data-testid')?.replace(/.*\d.*/, '') || undefined,
    field: element.matches('input, select, textarea') && looksStable(name) ? name : undefined,
    selectors: [
      ...(looksStable(element.id) ? [`#${CSS.escape(element.id)}`] : []),
      ...attributes,
      ...(path && element.getAttribute('href')?.includes(path) ? [`a[href*="${path}"]`] : []),
      ...classes.slice(0, 3).map((name) => `${tag}.${name}`),
      tag,
    ],
  };
}
