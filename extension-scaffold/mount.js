// Keeps the panel on the page, and within reach of the mouse.
auditKit.keepMounted = (root) => {
  // An app that removes the panel as fast as it comes back would otherwise hang the tab.
  const MAX_MOUNTS = 1000;
  let mounts = 0;

  // A modal dialog makes all else inert, so the panel moves into it. Otherwise its place is the end of <body>, where
  // hydration overlooks an element that it did not render.
  function mount() {
    const dialogs = [...document.querySelectorAll('dialog:modal')];
    const topDialog = dialogs.length > 1 ? document.elementFromPoint(0, 0)?.closest('dialog') : dialogs[0];
    const parent = topDialog ?? document.body;
    if (!parent || root.parentNode === parent || mounts++ >= MAX_MOUNTS) return;
    // A body restored from a snapshot brings a lifeless copy.
    for (const copy of document.querySelectorAll('audit-panel')) copy.remove();
    root.popover = topDialog ? 'manual' : null;
    parent.append(root);
    // As a popover, it is not moved or clipped with the dialog.
    if (topDialog) root.showPopover();
  }

  // A dialog in a shadow root cannot hold the panel, as the runner would not find it there. Its backdrop gets the click.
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
