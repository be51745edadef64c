// The page as the checks see it: everything but the panel.
auditKit.page = (() => {
  const BUTTONS = 'button, [role=button], input:is([type=button], [type=submit], [type=reset]), a[href]';
  // These have a box, but what is written inside them is not shown.
  const TEXT_NOT_SHOWN = new Set(['noscript', 'iframe', 'canvas', 'video', 'audio']);
  const VALUE_NOT_SHOWN = new Set(['password', 'checkbox', 'radio', 'range', 'color', 'file', 'image']);
  // What can change a page's looks without changing its DOM.
  const QUIET_CHANGES = ['load', 'animationend', 'transitionend', 'input'];

  const isPanel = (element) => element.localName === 'audit-panel';
  const squeeze = (text) => text.replace(/\s+/g, ' ').trim();

  function queryAll(selector) {
    return [...document.querySelectorAll(selector)].filter((element) => !element.closest('audit-panel'));
  }

  function hasText(text) {
    const wanted = squeeze(text);
    // Most texts stand in one node, and then only the way down to it has to be read.
    const nearby = document.body ? piecesOf(document.body, [], ({ textContent }) => textContent.includes(wanted)) : [];
    if (nearby.some((piece) => piece.text.includes(wanted))) return true;
    return readingsOf(document.body).some((reading) => reading.includes(wanted));
  }

  /** The best match: a button with just that text, else a link with it, else a button with it among other words. */
  function findButton(text) {
    const wanted = squeeze(text);
    const shown = queryAll(BUTTONS)
      .filter((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      .map((element) => ({ element, labels: [...readingsOf(element), element.ariaLabel ?? ''] }));
    const buttons = shown.filter(({ element }) => !element.matches('a:not([role=button])'));
    const isExact = ({ labels }) => labels.includes(wanted);
    const isPartial = ({ labels }) => labels.some((label) => ` ${label} `.includes(` ${wanted} `));
    const matches = [buttons.filter(isExact), shown.filter(isExact), buttons.filter(isPartial)]
      .find((candidates) => candidates.length > 0)
      ?.map(({ element }) => element);
    return matches?.find(isEnabled) ?? matches?.[0];
  }

  function isEnabled(element) {
    return !element.matches(':disabled') && !element.closest('[aria-disabled=true], [inert]');
  }

  /**
   * Resolves with true once `probe` gives something truthy, or with false at the timeout or on abort.
   * One observer and one timer: a hidden tab gets no animation frames, and slows a chain of timers to one a minute.
   */
  async function waitFor(probe, timeout, signal) {
    if (signal.aborted) return false;
    if (holds(probe)) return true;

    const { promise, resolve, reject } = Promise.withResolvers();
    const check = (isLast) => {
      try {
        if (holds(probe)) resolve(true);
        else if (isLast) resolve(false);
      } catch (error) {
        reject(error);
      }
    };
    const waiting = new AbortController();
    const options = { capture: true, signal: waiting.signal };
    const timer = setTimeout(() => check(true), timeout);
    const observer = new MutationObserver(() => check(false));
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of QUIET_CHANGES) document.addEventListener(type, () => check(false), options);
    signal.addEventListener('abort', () => resolve(false), options);

    return promise.finally(() => {
      clearTimeout(timer);
      observer.disconnect();
      waiting.abort();
    });
  }

  function holds(probe) {
    const value = probe();
    // A promise is truthy whatever it comes to.
    if (value instanceof Promise) throw new TypeError('the function given to waitFor must not be async');
    return Boolean(value);
  }

  /** An element's readable text, twice: as it is written, and as `text-transform` shows it. */
  function readingsOf(root) {
    const pieces = root ? piecesOf(root, []) : [];
    return [pieces.map(({ text }) => text), pieces.map(transformed)].map((texts) => squeeze(texts.join('')));
  }

  // innerText will not do: it holds the panel and transparent text, and lacks shadow trees.
  function piecesOf(element, pieces, matters = () => true) {
    if (!matters(element) || isPanel(element) || TEXT_NOT_SHOWN.has(element.localName)) return pieces;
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
    if (style.overflow === 'visible' || element === document.body) return false;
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

  return { queryAll, hasText, findButton, isEnabled, waitFor };
})();
