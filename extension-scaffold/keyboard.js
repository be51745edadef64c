// Presses a key. The browser does nothing for a key event that a script made, so this file also carries out the key's usual effect.
auditKit.keyboard = (() => {
  const { input, page } = auditKit;
  const KEY_CODES = {
    Backspace: 8,
    Tab: 9,
    Enter: 13,
    Escape: 27,
    Space: 32,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Delete: 46,
    ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
  };
  const MODIFIERS = { Control: 'ctrlKey', Shift: 'shiftKey', Alt: 'altKey', Meta: 'metaKey' };
  const BUTTONS = 'button, summary, input:is([type=button], [type=submit], [type=reset])';
  const FOCUSABLE = 'a[href], button, input, select, textarea, summary, [tabindex]';

  /** Turns `Enter`, `a` or `Control+k` into the fields of its key event. */
  function parse(shortcut) {
    const modifiers = shortcut.split(/\+(?=.)/);
    const name = modifiers.pop();
    const isCharacter = [...name].length === 1;
    if (!(isCharacter || Object.hasOwn(KEY_CODES, name)) || !modifiers.every((key) => Object.hasOwn(MODIFIERS, key))) {
      throw new TypeError(`"${shortcut}" is no key. Write it like Enter, Escape, ArrowDown, a or Control+k`);
    }
    const capital = name.toUpperCase();
    return {
      ...input.BUBBLING,
      ...Object.fromEntries(modifiers.map((modifier) => [MODIFIERS[modifier], true])),
      key: name === 'Space' ? ' ' : name,
      code: isCharacter ? `${/\d/.test(name) ? 'Digit' : 'Key'}${capital}` : name,
      keyCode: KEY_CODES[name] ?? capital.charCodeAt(0),
    };
  }

  function focusedElement() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element && !element.closest('audit-panel') ? element : document.body;
  }

  function press(element, stroke) {
    element.focus();
    const send = (type) => element.dispatchEvent(new KeyboardEvent(type, stroke));
    const isShortcut = stroke.ctrlKey || stroke.metaKey || stroke.altKey;
    const hasKeypress = stroke.key === 'Enter' || [...stroke.key].length === 1;
    if (send('keydown') && !isShortcut && (!hasKeypress || send('keypress'))) applyEffect(element, stroke);
    send('keyup');
  }

  function applyEffect(element, { key, shiftKey }) {
    if (key === 'Escape') return closeTopLayer();
    if (key === 'Tab') return moveFocus(element, shiftKey ? -1 : 1);
    if (key === 'Enter' && element.matches(`a[href], ${BUTTONS}`)) return element.click();
    if (key === ' ' && element.matches(`[type=checkbox], [type=radio], ${BUTTONS}`)) return element.click();
    if (key === 'Enter' && element.matches('input')) return submit(element.form);
    if (!input.isTextField(element)) return undefined;
    const command = { Enter: 'insertLineBreak', Backspace: 'delete', Delete: 'forwardDelete' }[key];
    if (command) return document.execCommand(command);
    return [...key].length === 1 && document.execCommand('insertText', false, key);
  }

  // As in the browser, Enter clicks the form's first submit button. With none, it sends only a form of one field.
  function submit(form) {
    const controls = [...(form?.elements ?? [])];
    const button = controls.find(({ type }) => type === 'submit');
    if (button) button.click();
    else if (controls.filter((control) => control.matches('input') && input.isTextField(control)).length === 1) {
      form.requestSubmit();
    }
  }

  function closeTopLayer() {
    const popover = page.queryAll(':popover-open:not([popover=manual])').at(-1);
    const dialog = page.queryAll('dialog:modal').at(-1);
    if (popover) popover.hidePopover();
    else if (dialog?.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
  }

  function moveFocus(from, direction) {
    const stops = page.queryAll(FOCUSABLE).filter((stop) => stop.tabIndex >= 0 && page.isShown(stop));
    const enabled = stops.filter(page.isEnabled);
    enabled[enabled.indexOf(from) + direction]?.focus();
  }

  return { parse, focusedElement, press };
})();
