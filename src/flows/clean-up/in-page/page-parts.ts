// Runs inside the page: DOM helpers for the other files of this folder. They all see into open shadow roots.

export type PageParts = ReturnType<typeof pageParts>;

/** `names` are the texts with `{unique}` that the flow has typed. All are in lower case. */
export function pageParts(unique: string, names: string[]) {
  const ROW = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem], [role=option]';
  const BUTTON = 'button, input[type=submit], input[type=button], input[type=image], [role=button], [role^=menuitem]';
  const BOX = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=switch]';
  const CONTROL = `${BUTTON}, ${BOX}, a, input, select, textarea, summary, [role=link], [role=tab]`;
  const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
  const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
  const MESSAGE_CLASS = /(^|[\s_-])(flash|toast|snackbar|alert|notice|messagelist|success)($|[\s_-])/i;

  const parentOf = (node: Node): Element | undefined =>
    node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : undefined);
  /** The element followed by its ancestors, nearest first. */
  const ancestry = (element: Element | undefined): Element[] =>
    element ? [element, ...ancestry(parentOf(element))] : [];
  const closest = (element: Element, selector: string): Element | undefined =>
    ancestry(element).find((one) => one.matches(selector));
  const contains = (outer: Element, inner: Element): boolean => ancestry(inner).includes(outer);
  const subtree = (root: Element): Element[] =>
    [root, ...root.querySelectorAll('*')].flatMap((one) => [
      one,
      ...[...(one.shadowRoot?.children ?? [])].flatMap(subtree),
    ]);
  const isShown = (element: Element): boolean =>
    element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents';
  const normalize = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim().toLowerCase();
  const directText = (element: Element): string =>
    normalize([...element.childNodes].map((node) => (node instanceof Text ? node.data : ' ')).join(''));
  const isTextField = (element: Element): element is HTMLInputElement =>
    element.matches('input, textarea') && !element.matches(`${BUTTON}, ${BOX}`);
  const textOf = (element: Element): string =>
    normalize(element instanceof HTMLInputElement && element.matches(BUTTON) ? element.value : element.textContent);
  const tagPathOf = (element: Element): string =>
    ancestry(element)
      .map(({ localName }) => localName)
      .reverse()
      .join('>');

  const isSearchField = (field: Element): boolean =>
    closest(field, '[type=search], [role=searchbox], [role=search], search') !== undefined ||
    ['name', 'id', 'placeholder', 'aria-label'].some((name) =>
      /search|filter|query|^[qs]$/i.test(field.getAttribute(name) ?? ''),
    );
  /** Whether the element is marked up as a list row. Menu items, table headers and layout rows do not count. */
  const isRow = (element: Element): boolean =>
    element.matches(ROW) &&
    !closest(element, 'thead, [role=menu], [role=menubar], [role=tablist], [role=toolbar]') &&
    !(element.matches('tr') && element.closest('table')?.matches('[role=presentation], [role=none]')) &&
    !element.querySelector('main, [role=columnheader]') &&
    !(element.querySelector('h1') && document.querySelectorAll('h1').length === 1);
  /** Whether the element is in a flash message such as "Saved …". Table rows inside a live region do not count. */
  const isInMessage = (element: Element): boolean => {
    for (const one of ancestry(element)) {
      if (one.matches(`body, main, ${DIALOG}`) || (isRow(one) && one.matches('tr, [role=row]'))) return false;
      if (one.matches('[role=status], [role=alert], output')) return true;
      if (!one.matches(CONTROL) && MESSAGE_CLASS.test(one.getAttribute('class') ?? '')) return true;
    }
    return false;
  };

  const all = subtree(document.documentElement);
  const fields = all.filter(isTextField).filter((field) => isShown(field) && normalize(field.value).includes(unique));
  const texts = all.filter((one) => !one.matches('textarea') && directText(one).includes(unique) && isShown(one));
  /** A "mention" is an element that shows `{unique}` as part of the page's content: not in a search field or a message. */
  const mentions = [...texts, ...fields.filter((field) => !isSearchField(field))].filter((one) => !isInMessage(one));

  return {
    ...{ BUTTON, BOX, CONTROL, HEADING, DIALOG, unique, all, mentions },
    ...{ ancestry, closest, contains, subtree, isShown, normalize, directText, textOf, tagPathOf },
    ...{ isTextField, isSearchField, isRow },
    rowAround: (element: Element): Element | undefined => ancestry(element).find(isRow),
    hasUniqueInSearchField: fields.some(isSearchField),
    showsUnique: (element: Element): boolean => mentions.some((one) => contains(element, one)),
    /** Whether the element's whole text is a name that the flow typed, and not, say, "Results for <name>". */
    isTypedName: (element: Element): boolean =>
      names.includes(isTextField(element) ? normalize(element.value) : textOf(element)),
    /** The nearest element that is not `display: inline`, starting with the element itself. */
    blockOf: (element: Element): Element =>
      ancestry(element).find((one) => getComputedStyle(one).display !== 'inline') ?? element,
    /** A key that is equal for the same control in different rows: its tag and text, or its markup if it is an icon. */
    kindOf: (element: Element): string => {
      const markup = `${element.getAttribute('type')} ${element.getAttribute('name')} ${element.innerHTML}`;
      return `${element.localName} ${textOf(element) || markup.replace(/\d+/g, '')}`;
    },
  };
}
