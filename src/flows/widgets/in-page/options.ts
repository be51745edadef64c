// Runs inside the page. Finds the options of a scripted select, which are often drawn elsewhere in the document.
import { plainText } from '../../../system/plain-text.ts';

export interface Options {
  /** False for a list box or a radio group, whose options always show. */
  isPopup: boolean;
  /** Whether options show. */
  isOpen(): boolean;
  /** Whether the control says that it is open. Its options may show a little longer, while they fade. */
  isExpanded(): boolean;
  find(label: string): Element | undefined;
  /** The labels of the other options that are drawn. */
  labelsBeside(option: Element): string[];
  /** Whether the option is chosen in a list that takes several. A click would take it away again. */
  isTicked(option: Element): boolean;
  /** The field in which the options can be searched. */
  searchField(): Element | undefined;
  /** Scrolls a list that draws only some options. False at its end, after which it starts again. */
  scrollOn(): Promise<boolean>;
}

export function followOptions(control: Element): Options {
  const OPTION = '[role=option], [role=radio], [type=radio], [role=treeitem], [role^=menuitem]';
  const root = control.getRootNode() as Document;
  const isShown = (one: Element): boolean =>
    one.checkVisibility({ visibilityProperty: true }) &&
    (one.matches('input') || one.clientWidth > 1 || (one as HTMLElement).offsetWidth > 1);
  const shownIn = (holder: ParentNode, selector: string): Element[] =>
    [...holder.querySelectorAll(selector)].filter(isShown);
  const isPopup = !control.matches('[role=combobox], input') ? control.querySelector(OPTION) === null : true;
  const isExpanded = (): boolean => isPopup && control.closest('[aria-expanded]')?.ariaExpanded === 'true';
  const ofOthers = new Set(isExpanded() ? [] : shownIn(root, OPTION));
  let hasScrolled = false;

  /** The element that the control names as its list. One with no size is for screen readers, and the drawn one is beside it. */
  function popup(): Element | undefined {
    const ids = `${control.getAttribute('aria-controls')} ${control.getAttribute('aria-owns')}`.split(' ');
    const named = ids
      .map((id) => root.getElementById(id))
      .find((one) => one?.checkVisibility({ visibilityProperty: true }) && !control.contains(one));
    const drawn = named && !isShown(named) ? named.parentElement : named;
    return drawn && isShown(drawn) && !drawn.contains(control) ? drawn : undefined;
  }

  function all(): Element[] {
    if (!isPopup) return shownIn(control, OPTION);
    const list = popup();
    if (!list) return shownIn(root, OPTION).filter((one) => !ofOthers.has(one));
    const marked = shownIn(list, OPTION);
    const hasOwnText = (one: Element): boolean =>
      [...one.childNodes].some((node) => node instanceof Text && node.data.trim());
    return marked.length > 0 ? marked : shownIn(list, '*').filter(hasOwnText);
  }

  /** An option's whole label, and then its first line, since a description may follow. */
  function namesOf(option: Element): string[] {
    const label = (option as HTMLInputElement).labels?.[0] ?? option.ariaLabelledByElements?.[0] ?? option;
    const [firstLine = ''] = (label as HTMLElement).innerText.trim().split('\n');
    return [label.textContent, option.ariaLabel ?? '', (label as HTMLElement).innerText, firstLine].map(plainText);
  }

  return {
    isPopup,
    isExpanded,
    isOpen: () => all().length > 0 && (!isPopup || isExpanded() || !control.closest('[aria-expanded]')),
    find(label) {
      const named = all().map((option) => ({ option, rank: namesOf(option).indexOf(plainText(label)) }));
      return named.filter(({ rank }) => rank >= 0).sort((one, other) => one.rank - other.rank)[0]?.option;
    },
    labelsBeside: (option) =>
      all().flatMap((one) => (one.textContent === option.textContent ? [] : plainText(one.textContent))),
    isTicked: (option) => option.matches('[aria-multiselectable=true] [aria-selected=true]'),
    searchField: () =>
      [root.activeElement, control].find((one) => one?.matches('input:read-write:not([inputmode=none])')) ?? undefined,
    async scrollOn() {
      let list = all()[0]?.parentElement;
      const scrolls = (one: Element): boolean =>
        one.scrollHeight > one.clientHeight + 1 && getComputedStyle(one).overflowY !== 'visible';
      while (list && !scrolls(list)) list = list.parentElement;
      if (!list || list.contains(control) === isPopup) return false;
      const from = hasScrolled ? list.scrollTop : -1;
      list.scrollTo({ top: hasScrolled ? from + list.clientHeight : 0, behavior: 'instant' });
      await new Promise((resolve) => setTimeout(resolve, 50));
      hasScrolled = list.scrollTop > from;
      return hasScrolled;
    },
  };
}
