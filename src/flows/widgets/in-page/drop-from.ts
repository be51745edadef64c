/** Runs inside the page. Dispatches the HTML drag-and-drop events that drag `grabbed` onto `target`. */
export async function dropFrom(target: Element, grabbed: Element | null): Promise<void> {
  const source = grabbed?.closest('[draggable=true]') ?? target;
  const dataTransfer = new DataTransfer();
  const isPrevented = async (element: Element, type: string): Promise<boolean> => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const place = { clientX: x + width / 2, clientY: y + height / 2 };
    const event = new DragEvent(type, { ...place, bubbles: true, cancelable: true, composed: true });
    // If `dataTransfer` were passed to the constructor, Firefox would give each event a read-only copy.
    element.dispatchEvent(Object.defineProperty(event, 'dataTransfer', { value: dataTransfer }));
    await new Promise((resolve) => setTimeout(resolve, 20));
    return event.defaultPrevented;
  };
  if (await isPrevented(source, 'dragstart')) return;
  await isPrevented(target, 'dragenter');
  // A target accepts a drop by calling `preventDefault` on `dragover`.
  await isPrevented(target, (await isPrevented(target, 'dragover')) ? 'drop' : 'dragleave');
  await isPrevented(source, 'dragend');
}
