// Runs inside the page. Finds the parts of a widget: the element that has its role, and the one that a person clicks.

/** The control that the element stands for: itself, the one that it labels, or the only one inside it. */
export function controlOf(element: Element): Element {
  const CONTROL = `input:not([type=hidden]), select, textarea, [contenteditable]:not([contenteditable=false]), [aria-checked],
    [role=textbox], [role=combobox], [role=listbox], [role=radiogroup], [aria-haspopup=listbox]`;
  const onlyIn = (holder: Element | null): Element | undefined => {
    const all = [
      ...(holder?.querySelectorAll(CONTROL) ?? []),
      ...(holder?.shadowRoot?.querySelectorAll(CONTROL) ?? []),
    ];
    const shown = all.filter((one) => one.checkVisibility() && one.ariaHidden !== 'true');
    const outermost = shown.filter((one) => !shown.some((other) => other !== one && other.contains(one)));
    return outermost.length === 1 ? outermost[0] : undefined;
  };
  // A kit may keep a hidden input for the form, beside the control that it draws.
  if (element.matches('input[aria-hidden=true]')) return onlyIn(element.parentElement) ?? element;
  if (element.matches(`${CONTROL}, [aria-pressed]`)) return element;
  return element.closest('label')?.control ?? element.closest('[aria-checked]') ?? onlyIn(element) ?? element;
}

/** What a person clicks to use the control. A styled control is often tiny, or covered by its own drawing. */
export function surfaceOf(control: Element): Element {
  const hasSize = (one: Element): boolean => {
    const { width, height } = one.getBoundingClientRect();
    return width > 4 && height > 4;
  };
  const isInFront = (one: Element): boolean => {
    const { left, top, width, height } = one.getBoundingClientRect();
    return one.contains((one.getRootNode() as Document).elementFromPoint(left + width / 2, top + height / 2));
  };
  control.scrollIntoView({ block: 'center', behavior: 'instant' });
  if (hasSize(control) && isInFront(control)) return control;
  const labels = control.matches('[type=checkbox], [type=radio]') ? (control as HTMLInputElement).labels : null;
  const label = [...(labels ?? [])].find((one) => one.checkVisibility() && hasSize(one));
  if (label) return label;
  // Only a wrapper of about the control's height is a part of it. The middle of a larger one may be anything.
  const maxHeight = Math.max(60, 2 * control.getBoundingClientRect().height);
  for (let box = control.parentElement; box && box.offsetHeight <= maxHeight; box = box.parentElement)
    if (hasSize(box) && isInFront(box)) return box;
  return control;
}
