// The page as the checks see it: everything but the panel.
auditKit.page = (() => {
  const BUTTONS = 'button, [role=button], input:is([type=button], [type=submit], [type=reset]), a[href]';
  // These have a box, but what is written inside them is not shown.
  const TEXT_NOT_SHOWN = new Set(['noscript', 'iframe', 'canvas', 'video', 'audio']);
  const VALUE_NOT_SHOWN = new Set(['password', 'checkbox', 'radio', 'range', 'color', 'file', 'image']);
  // The panel, and the overlays of dev servers.
  const NOT_THE_APP = new Set(['audit-panel', 'nextjs-portal', 'vite-error-overlay']);
  const LAYOUT = `nav, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary],
    :is(header, footer):not(main *, article *, section *)`;

  // Invisible characters, such as direction marks and soft hyphens, are ignored.
  const squeeze = (text) =>
    text
      .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
      .normalize()
      .replace(/\s+/g, ' ')
      .trim();

  /** Searches the document, and then each open shadow root by itself. */
  function queryAll(selector, root = document) {
    const found = [...root.querySelectorAll(selector)].filter((element) => !element.closest('audit-panel'));
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const { shadowRoot, localName } = walker.currentNode;
      if (shadowRoot && !NOT_THE_APP.has(localName)) found.push(...queryAll(selector, shadowRoot));
    }
    return found;
  }

  function hasText(text, root = document.body) {
    const wanted = squeeze(text);
    // Most texts are in one node. That is tried first, since it reads only the node's ancestors.
    const nearby = root ? piecesOf(root, [], ({ textContent }) => textContent.includes(wanted)) : [];
    if (nearby.some((piece) => piece.text.includes(wanted))) return true;
    return readingsOf(root).some((reading) => reading.includes(wanted));
  }

  /** Whether there is any text or picture besides the menus, header and footer that every page has. */
  function hasOwnContent() {
    const root = queryAll('main, [role=main]').find(isShown) ?? document.body;
    const isOwnPicture = (element) => !element.closest(LAYOUT) && canBeSeen(element);
    return (
      piecesOf(root, [], (element) => !element.matches(LAYOUT)).some(({ text }) => text.trim() !== '') ||
      queryAll('canvas, img, video, iframe', root).some(isOwnPicture)
    );
  }

  function status() {
    return performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0;
  }

  /** A form with two password fields changes a password. A sign-in that asks for the name first has none. */
  function asksToSignIn() {
    const hasSignInPath = /\/(log|sign)[_-]?in\/?$/i.test(location.pathname + location.hash.split('?')[0]);
    return hasSignInPath || queryAll('[type=password]').filter(isShown).length === 1;
  }

  /** The element and its ancestors, across shadow roots. */
  function ancestry(element) {
    const parent = element.parentElement ?? element.getRootNode().host;
    return parent ? [element, ...ancestry(parent)] : [element];
  }

  /** Stricter than `isShown`: an empty box, or one inside a collapsed menu, is not seen. */
  function canBeSeen(element) {
    const { width, height } = element.getBoundingClientRect();
    const isConcealed = (one) => getComputedStyle(one).display !== 'contents' && isHidden(one, getComputedStyle(one));
    const hasBody = width * height > 1 || readingsOf(element)[0] !== '';
    return hasBody && isShown(element) && !ancestry(element).some(isConcealed);
  }

  function isBehindDialog(element) {
    const dialogs = queryAll('dialog:modal');
    // A web component's dialog shows the component's children through a slot.
    const holders = dialogs.flatMap((dialog) => [dialog, ...ancestry(dialog).filter(({ shadowRoot }) => shadowRoot)]);
    return dialogs.length > 0 && !ancestry(element).some((one) => holders.includes(one));
  }

  function isShown(element) {
    if (getComputedStyle(element).display === 'contents') return [...element.children].some(isShown);
    return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  }

  /** Of several elements that fit, the one that a person would use: enabled, and in the open dialog if there is one. */
  function mostUsable(elements) {
    const enabled = elements.filter(isEnabled);
    return enabled.find((element) => element.closest('dialog:modal, [aria-modal=true]')) ?? enabled[0] ?? elements[0];
  }

  /** The best match: a button with just that text, else a link with it, else a button with it among other words. */
  function findButton(text) {
    const wanted = squeeze(text);
    const shown = queryAll(BUTTONS)
      .filter(isShown)
      .map((element) => ({ element, labels: [...readingsOf(element), element.ariaLabel ?? ''] }));
    const buttons = shown.filter(({ element }) => !element.matches('a:not([role=button])'));
    const isExact = ({ labels }) => labels.includes(wanted);
    const isPartial = ({ labels }) => labels.some((label) => ` ${label} `.includes(` ${wanted} `));
    const matches = [buttons.filter(isExact), shown.filter(isExact), buttons.filter(isPartial)]
      .find((candidates) => candidates.length > 0)
      ?.map(({ element }) => element);
    return mostUsable(matches ?? []);
  }

  function isEnabled(element) {
    return !element.matches(':disabled') && !element.closest('[aria-disabled=true], [inert]');
  }

  /** An element's readable text, twice: as it is written, and as `text-transform` shows it. */
  function readingsOf(root) {
    const pieces = root ? piecesOf(root, []) : [];
    return [pieces.map(({ text }) => text), pieces.map(transformed)].map((texts) => squeeze(texts.join('')));
  }

  // innerText will not do: it holds the panel and transparent text, and lacks shadow trees.
  function piecesOf(element, pieces, matters = () => true) {
    if (!matters(element) || NOT_THE_APP.has(element.localName) || TEXT_NOT_SHOWN.has(element.localName)) return pieces;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display !== 'contents' && isHidden(element, style)) return pieces;

    const gap = { text: /^(inline|contents)/.test(display) && element.localName !== 'br' ? '' : ' ' };
    pieces.push(gap);
    for (const child of contentOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) piecesOf(child, pieces, matters);
      else if (child.nodeType === Node.TEXT_NODE && style.visibility === 'visible' && style.fontSize !== '0px') {
        pieces.push({ text: child.data, transform: style.textTransform });
      }
    }
    pieces.push(gap);
    return pieces;
  }

  function isHidden(element, style) {
    if (!element.checkVisibility() || style.opacity === '0' || style.contentVisibility === 'hidden') return true;
    if (/absolute|fixed/.test(style.position) && isFarOffPage(element)) return true;
    if (style.overflow === 'visible' || element.matches('html, body')) return false;
    const { width, height } = element.getBoundingClientRect();
    return width <= 1 || height <= 1;
  }

  // As with `left: -9999px`, which no scrolling reaches.
  function isFarOffPage({ offsetLeft, offsetWidth, offsetTop, offsetHeight }) {
    return Math.min(offsetLeft + offsetWidth, offsetTop + offsetHeight) < -500;
  }

  function contentOf(element) {
    if (element.shadowRoot) return element.shadowRoot.childNodes;
    switch (element.localName) {
      case 'slot':
        return element.assignedNodes().length > 0 ? element.assignedNodes() : element.childNodes;
      case 'details':
        return element.open ? element.childNodes : element.querySelectorAll(':scope > summary');
      case 'select':
        return [...element.selectedOptions].map((option) => new Text(` ${option.label} `));
      case 'input':
      case 'textarea':
        return VALUE_NOT_SHOWN.has(element.type) ? [] : [new Text(` ${element.value} `)];
      default:
        return element.childNodes;
    }
  }

  function transformed({ text, transform }) {
    if (transform === 'uppercase') return text.toUpperCase();
    if (transform === 'lowercase') return text.toLowerCase();
    if (transform === 'capitalize') return text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase());
    return text;
  }

  return {
    queryAll,
    hasText,
    hasOwnContent,
    status,
    asksToSignIn,
    isShown,
    canBeSeen,
    isEnabled,
    isBehindDialog,
    mostUsable,
    findButton,
  };
})();
