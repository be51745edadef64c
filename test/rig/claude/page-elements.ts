export interface PageElement {
  ref: string;
  role: string;
  name: string;
  interactive: boolean;
  x: number;
  y: number;
}

/** Runs in the page: the visible elements that can be used or hold text. A ref stays the same until a navigation. */
export function listElements(): PageElement[] {
  const key = Symbol.for('element refs');
  const known: Element[] = Reflect.get(window, key) ?? [];
  Reflect.set(window, key, known);
  const roles: Record<string, string> = { a: 'link', button: 'button', input: 'textbox', select: 'combobox' };

  return [...document.querySelectorAll<HTMLElement>('body *')].flatMap((element) => {
    const interactive = element.matches('a[href], button, input, select, textarea, [role], [onclick], [tabindex]');
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (!element.checkVisibility() || !(interactive || hasText)) return [];
    if (!known.includes(element)) known.push(element);
    const box = element.getBoundingClientRect();
    return {
      ref: `ref_${known.indexOf(element) + 1}`,
      role: element.role ?? roles[element.localName] ?? 'generic',
      name: (element.ariaLabel ?? element.innerText ?? '').replace(/\s+/g, ' ').trim().slice(0, 100),
      interactive,
      x: Math.round(box.x + box.width / 2),
      y: Math.round(box.y + box.height / 2),
    };
  });
}

/** Runs in the page. */
export function scrollToRef(ref: string): void {
  const known: Element[] = Reflect.get(window, Symbol.for('element refs')) ?? [];
  known[Number(ref.replace('ref_', '')) - 1]?.scrollIntoView({ block: 'center', behavior: 'instant' });
}

/** The real `find` asks a model; this one ranks by the words in common. */
export function bestMatches(elements: PageElement[], query: string): PageElement[] {
  const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const wanted = wordsOf(query);
  const score = ({ role, name }: PageElement) => wordsOf(`${role} ${name}`).intersection(wanted).size;
  return elements
    .filter((element) => score(element) > 0)
    .sort((first, second) => score(second) - score(first))
    .slice(0, 20);
}

export function describeElement({ ref, role, name, x, y }: PageElement): string {
  return `- ${ref}: ${role} ${JSON.stringify(name)} at (${x}, ${y})`;
}
