/** Runs inside the page. Blurs the focused field, as happens when a person moves on to the submit button. */
export function leaveField(): void {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  if (!field?.matches('input, textarea, [contenteditable]')) return;
  const missing = new Set(['change', 'blur', 'focusout']);
  for (const type of missing) field.addEventListener(type, () => missing.delete(type), { once: true });
  (field as HTMLElement).blur();
  // Firefox fires no focus events in a window that is not in front.
  if (!missing.has('blur')) return;
  for (const type of missing) field.dispatchEvent(new Event(type, { bubbles: type !== 'blur', composed: true }));
}
