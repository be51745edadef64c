// Keeps the panel on the page, and within reach of the mouse.
auditKit.keepMounted = (root) => {
  // Without a limit, an app that removes the panel each time it is added would hang the tab.
  const MAX_MOUNTS = 1000;
  let mounts = 0;

  // A modal dialog makes the rest of the page inert, so the panel moves into the dialog. Otherwise it goes at the end of
  // <body>, where a framework's hydration tolerates an element that it did not render.
  function mount() {
    const dialogs = [...document.querySelectorAll('dialog:modal')];
    const topDialog = dialogs.length > 1 ? document.elementFromPoint(0, 0)?.closest('dialog') : dialogs[0];
    const parent = topDialog ?? document.body;
    if (!parent || root.parentNode === parent || mounts++ >= MAX_MOUNTS) return;
    // An app that restores <body> from a snapshot also restores a copy of the panel, which has no listeners.
    for (const copy of document.querySelectorAll('audit-panel')) copy.remove();
    root.popover = topDialog ? 'manual' : null;
    parent.append(root);
    // As a popover, it is not moved or clipped with the dialog.
    if (topDialog) root.showPopover();
  }

  // A dialog in a shadow root cannot hold the panel, as the runner would not find it there. A click on the panel
  // then lands on the dialog's backdrop, and is passed on from there.
  function forwardClick(event) {
    if (!event.isTrusted || !event.composedPath()[0].matches?.('dialog:modal')) return;
    const { clientX, clientY } = event;
    const button = [...root.querySelectorAll('#audit-buttons button')].find((candidate) => {
      const { left, right, top, bottom } = candidate.getBoundingClientRect();
      return left < clientX && clientX < right && top < clientY && clientY < bottom;
    });
    if (!button) return;
    event.stopImmediatePropagation();
    button.click();
  }

  new MutationObserver((changes) => {
    if (!root.isConnected || changes.some(({ attributeName }) => attributeName === 'open')) mount();
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['open'] });
  addEventListener('click', forwardClick, true);
  mount();
};
