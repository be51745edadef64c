// Uses an element as a person does, with the events that an app listens for.
auditKit.input = (() => {
  const BUBBLING = { bubbles: true, cancelable: true, composed: true };
  const NOT_TYPED = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);

  // Menus often open on pointerdown, and do not react to a bare click().
  function click(element) {
    element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = element.getBoundingClientRect();
    const pointer = { ...BUBBLING, clientX: x + width / 2, clientY: y + height / 2, pointerType: 'mouse', detail: 1 };
    const send = (type, buttons) => element.dispatchEvent(new PointerEvent(type, { ...pointer, buttons }));
    const isMouseToo = send('pointerdown', 1);
    if (isMouseToo && send('mousedown', 1)) element.focus();
    send('pointerup', 0);
    if (isMouseToo) send('mouseup', 0);
    send('click', 0);
  }

  /** The field that a label or a web component stands for. */
  function fieldOf(element) {
    return element.control ?? element.shadowRoot?.querySelector('input, textarea, select') ?? element;
  }

  function isTextField(element) {
    return element.isContentEditable || (element.matches('input, textarea') && !NOT_TYPED.has(element.type));
  }

  /** Gives false if the field cannot hold the value, as a number field cannot hold a word. */
  function fill(field, value) {
    field.focus();
    if (field.isContentEditable) {
      getSelection().selectAllChildren(field);
      return document.execCommand(value === '' ? 'delete' : 'insertText', false, value);
    }
    // React watches `value` in the page's own world. Set from here, the change looks like typing.
    field.value = value;
    if (value !== '' && field.value === '') return false;
    field.dispatchEvent(new InputEvent('input', { ...BUBBLING, inputType: 'insertText', data: value }));
    field.dispatchEvent(new Event('change', BUBBLING));
    return true;
  }

  function select(list, chosen) {
    list.focus();
    for (const option of list.options) option.selected = chosen.includes(option);
    for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, BUBBLING));
  }

  return { BUBBLING, click, fieldOf, isTextField, fill, select };
})();
