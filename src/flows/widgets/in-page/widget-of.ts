// Runs inside the page. Reads a native or a scripted control by its ARIA role, and by what it shows.
import { controlOf } from './control-of.ts';

export interface Widget {
  /** `choice` is a select, a combobox, a list box or a radio group. `box` is a checkbox, a switch or a radio button. */
  kind: 'field' | 'editor' | 'choice' | 'box' | 'other';
  /** The value that a person sees. */
  text: string;
  /** What else counts as its value, such as the label and the `value` of each chosen option. */
  values: string[];
  isChecked?: boolean;
  isPassword?: boolean;
}

export const WIDGET_HELPERS = [controlOf, widgetOf, chosenIn, textsBeside, textsIn, editorTextOf];

export function widgetOf(control: Element): Widget {
  const { value, checked } = control as HTMLInputElement;
  const own = `${value ?? control.textContent}`;
  if (control.matches('input[type=checkbox], input[type=radio]'))
    return { kind: 'box', text: own, values: [], isChecked: checked };
  const state = control.ariaChecked ?? control.ariaPressed;
  if (state !== null || control.matches('[role=checkbox], [role=switch], [role=radio]'))
    return { kind: 'box', text: own, values: [], isChecked: state === 'true' };

  const chosen = chosenIn(control);
  if (chosen) {
    const options = control instanceof HTMLSelectElement ? [...control.selectedOptions] : undefined;
    const values = options?.map((option) => option.value) ?? (chosen.length > 0 ? [own].filter(Boolean) : []);
    return { kind: 'choice', text: chosen.join(', '), values: [...chosen, ...values] };
  }
  // A code editor may take its keys through a tiny text area, which holds only a part of the text.
  if (control.matches('input, textarea') && !(control.matches('textarea[role=textbox]') && control.clientHeight < 20))
    return { kind: 'field', text: own, values: [], isPassword: control.matches('[type=password]') };
  if ((control as HTMLElement).isContentEditable || control.matches('[role=textbox]'))
    return { kind: 'editor', text: editorTextOf(control), values: [control.textContent].filter(Boolean) };
  return { kind: 'other', text: own, values: [] };
}

/** The labels of the chosen options. Undefined if the control offers no choice. */
function chosenIn(control: Element): string[] | undefined {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ label }) => label);
  if (control.matches('[role=listbox], [role=radiogroup]')) {
    const chosen = control.querySelectorAll<HTMLInputElement>(':checked, [aria-checked=true], [aria-selected=true]');
    const nameOf = (one: HTMLInputElement): string => {
      const label = one.labels?.[0] ?? one.ariaLabelledByElements?.[0] ?? one;
      return one.ariaLabel ?? textsIn(label).join(' ');
    };
    return [...chosen].filter((one) => one.ariaHidden !== 'true').map(nameOf);
  }
  if (!control.matches('[role=combobox], [aria-haspopup=listbox]')) return undefined;
  const field = control.matches('input, textarea') ? control : control.querySelector('input');
  const typed = (field as HTMLInputElement | null)?.value;
  const texts = field === control ? [] : textsIn(control);
  if (texts.length > 0) return texts;
  return typed ? [typed] : textsBeside(control);
}

/** A searchable select keeps its input empty, and draws what is chosen beside it, inside the same frame. */
function textsBeside(control: Element): string[] {
  const hasFrame = (box: Element): boolean => {
    const { borderBottomWidth, boxShadow, cursor } = getComputedStyle(box);
    return borderBottomWidth !== '0px' || boxShadow !== 'none' || (box !== control && /text|pointer/.test(cursor));
  };
  const holdsMore = (box: Element): boolean =>
    box.querySelectorAll('input:not([type=hidden], [aria-hidden=true]), textarea').length > 1;
  let box: Element | null = control;
  for (let depth = 0; box && depth < 5 && !holdsMore(box); depth++, box = box.parentElement) {
    const texts = hasFrame(box) ? textsIn(box, control) : [];
    const isOwnFrame = box === control && getComputedStyle(box).borderBottomWidth !== '0px';
    if (texts.length > 0 || isOwnFrame) return texts;
  }
  return [];
}

/** The texts that the element shows, without labels, hints, icons and the open list of options. */
function textsIn(holder: Element, control = holder): string[] {
  const ASIDE =
    'label, legend, svg, select, [aria-live], [role=log], [role=listbox], [role=option]:not([aria-selected=true])';
  const isAside = (one: Element): boolean => {
    // A kit may draw the chosen option in its placeholder's element, but not in that paler colour.
    if (one.matches('[class*=placeholder], [id*=placeholder]'))
      return getComputedStyle(one).color !== getComputedStyle(control).color;
    // A closed select may mark what is chosen as a list.
    return one.matches(ASIDE) && !(one.role === 'listbox' && control.ariaExpanded === 'false');
  };
  const walk = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    const { display, visibility } = getComputedStyle(node);
    if (display === 'none' || visibility === 'hidden' || (node !== holder && isAside(node))) return '';
    const text = [...node.childNodes].map(walk).join('');
    return /^(inline|contents)$/.test(display) && !node.matches('a') ? text : `\0${text}\0`;
  };
  const texts = walk(holder).split('\0');
  // An arrow or a cross may be drawn with a character.
  return texts.map((text) => text.replace(/^×|[\s✕▾▼▲\u200b]+|×$/g, ' ').trim()).filter(Boolean);
}

function editorTextOf(editor: Element): string {
  const linesOf = (lines: Element[]): string =>
    lines
      .map((line) => (line.querySelector('[class*=placeholder]') ? '' : (line as HTMLElement).innerText))
      .map((text) => text.replace(/\n$/, '').replaceAll('\xa0', ' '))
      .join('\n');
  const onlyTakesKeys = editor.matches('textarea') || Boolean((editor as { editContext?: unknown }).editContext);
  if ((editor as HTMLElement).isContentEditable || !onlyTakesKeys) {
    const isBlock = (node: Node): boolean => node instanceof Element && getComputedStyle(node).display !== 'inline';
    return linesOf([...editor.childNodes].every(isBlock) ? [...editor.children] : [editor]);
  }
  // Such an editor draws its lines beside that element, in any order, where the pointer is a text cursor.
  const drawn = [...(editor.parentElement?.querySelectorAll('*') ?? [])].find(
    (one) => getComputedStyle(one).cursor === 'text' && !editor.contains(one) && one.children.length > 0,
  );
  const topOf = (line: Element): number => line.getBoundingClientRect().top;
  return linesOf([...(drawn?.children ?? [])].sort((one, other) => topOf(one) - topOf(other)));
}
