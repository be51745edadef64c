// What a step can do. An action returns true to pass, or a message to fail.
auditKit.runStep = (() => {
  const { page } = auditKit;
  const DEFAULT_TIMEOUT = 5000;
  // Lets a custom action whose own wait just ran out give its own message.
  const GRACE = 1000;

  const ACTIONS = {
    async verifyElement(step, { waitFor, queryAll }) {
      const selector = textField(step, 'selector');
      return (await waitFor(() => queryAll(selector).length > 0)) || `Element not found: ${selector}`;
    },

    async verifyText(step, { waitFor, hasText }) {
      const text = textField(step, 'text');
      return (await waitFor(() => hasText(text))) || `Text not found: "${text}"`;
    },

    async countElements(step, { waitFor, queryAll }) {
      const selector = textField(step, 'selector');
      if (!Number.isInteger(step.min) || step.min < 0) throw new TypeError('min must be a whole number');
      const count = () => queryAll(selector).length;
      const isEnough = await waitFor(() => count() >= step.min);
      return isEnough || `Expected at least ${step.min} of ${selector}, found ${count()}`;
    },

    async clickButton(step, { waitFor, click }) {
      const text = textField(step, 'text');
      let button;
      const isReady = await waitFor(() => {
        button = page.findButton(text);
        return button && page.isEnabled(button);
      });
      if (!isReady) return button ? `Button is disabled: "${text}"` : `Button not found: "${text}"`;
      click(button);
      return true;
    },
  };

  /** Resolves with the step's failure message, or with undefined if it passed. */
  async function runStep(step, { customActions, click, signal }) {
    const action = step?.action;
    const verdict = await perform(step, customActions, click, signal).catch(
      (error) => `Script error in ${action}: ${error?.message ?? error}`,
    );
    if (verdict === true) return undefined;
    const isMessage = typeof verdict === 'string' && verdict !== '';
    const message = isMessage ? verdict : `${action} returned ${verdict || JSON.stringify(verdict)}, not true`;
    return step?.name ? `${step.name}: ${message}` : message;
  }

  async function perform(step, customActions, click, signal) {
    const { action, timeout = DEFAULT_TIMEOUT } = step ?? {};
    if (!Number.isFinite(timeout) || timeout < 0) throw new TypeError('timeout must be a number of milliseconds');
    const waitFor = (probe) => page.waitFor(probe, timeout, signal);
    const tools = { waitFor, queryAll: page.queryAll, hasText: page.hasText, click, signal };

    if (Object.hasOwn(customActions, action)) return withDeadline(customActions[action](step, tools), timeout, signal);
    if (Object.hasOwn(ACTIONS, action)) return ACTIONS[action](step, tools);
    return `Unknown action: "${action}"`;
  }

  function withDeadline(verdict, timeout, signal) {
    if (!(verdict instanceof Promise)) return verdict;
    const { promise: cutOff, reject } = Promise.withResolvers();
    const giveUp = () => reject(new Error(`no answer in ${timeout} ms`));
    const timer = setTimeout(giveUp, timeout + GRACE);
    signal.addEventListener('abort', giveUp);
    return Promise.race([verdict, cutOff]).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    });
  }

  // An empty text is on every page, so a forgotten field must not be taken for one.
  function textField(step, field) {
    const value = typeof step[field] === 'number' ? String(step[field]) : step[field];
    if (typeof value !== 'string' || value.trim() === '') throw new TypeError(`the step needs a ${field}`);
    return value;
  }

  return runStep;
})();
