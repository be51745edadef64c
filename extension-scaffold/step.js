// Runs one step, with a built-in action or one from CUSTOM_ACTIONS.
auditKit.runStep = (() => {
  const { actions, input, monitor, page, waiting } = auditKit;
  const DEFAULT_TIMEOUT = 5000;
  // Lets a custom action whose own wait just ran out give its own message.
  const GRACE = 1000;

  /** Resolves with the step's failure messages, of which there are none if it passed. */
  async function runStep(step, context) {
    const action = step?.action;
    const verdict = await perform(step, context).catch(
      (error) => `Script error in ${action}: ${error?.message ?? error}`,
    );
    if (verdict === true) return [];
    const given = [verdict].flat();
    const areMessages = given.length > 0 && given.every((message) => typeof message === 'string' && message !== '');
    const messages = areMessages ? given : [`${action} returned ${verdict || JSON.stringify(verdict)}, not true`];
    return messages.map((message) => (step?.name ? `${step.name}: ${message}` : message));
  }

  /** `act` wraps whatever changes the page, since that may lead to another one. */
  async function perform(step, { customActions, act, thrownErrors, signal }) {
    const { action, timeout = DEFAULT_TIMEOUT } = step ?? {};
    if (!Number.isFinite(timeout) || timeout < 0) throw new TypeError('timeout must be a number of milliseconds');
    const tools = {
      waitFor: (probe) => waiting.waitFor(probe, timeout, signal),
      waitForSteady: (probe) => waiting.waitForSteady(probe, timeout, signal),
      waitForRequests: () => monitor.waitForRequests(timeout, signal),
      queryAll: (selector) => page.queryAll(selector),
      hasText: (text) => page.hasText(text),
      click: (element) => act(() => input.click(element)),
      act,
      thrownErrors,
      signal,
    };

    if (Object.hasOwn(customActions, action)) return withDeadline(customActions[action](step, tools), timeout, signal);
    if (Object.hasOwn(actions, action)) return actions[action](step, tools);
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

  return runStep;
})();
