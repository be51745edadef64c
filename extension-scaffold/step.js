// Runs one step, with a built-in action or one from CUSTOM_ACTIONS.
auditKit.runStep = (() => {
  const { actions, input, monitor, page, waiting } = auditKit;
  const DEFAULT_TIMEOUT = 5000;
  const INPUT_FIELDS = ['loadTimeout', 'download', 'expectStatus'];
  /** What each built-in action reads, besides `name` and `timeout`. A misspelled field would weaken the check unnoticed. */
  const FIELDS = {
    verifyElement: ['selector'],
    verifyText: ['text', 'selector'],
    verifyAbsent: ['text', 'selector'],
    countElements: ['selector', 'min', 'max'],
    verifyContent: [],
    verifyNoErrors: ['ignore'],
    clickButton: ['text', ...INPUT_FIELDS],
    click: ['selector', ...INPUT_FIELDS],
    fill: ['selector', 'value', ...INPUT_FIELDS],
    select: ['selector', 'value', ...INPUT_FIELDS],
    press: ['key', 'value', 'selector', ...INPUT_FIELDS],
  };
  const CLICKS = ['clickButton', 'click', 'press'];
  // Extra time for a custom action, so that one whose wait has just timed out can still return its own message.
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

  /** Whatever uses the page goes through `act`, since it may load another document. */
  async function perform(step, { customActions, act, pageErrors, signal }) {
    const { action, timeout = DEFAULT_TIMEOUT } = step ?? {};
    if (!Number.isFinite(timeout) || timeout < 0) throw new TypeError('timeout must be a number of milliseconds');
    const tools = {
      waitFor: (probe) => waiting.waitFor(probe, timeout, signal),
      waitForSteady: (probe) => waiting.waitForSteady(probe, timeout, signal),
      waitForRequests: (isIgnored) =>
        monitor.waitForRequests({ timeout, writeTimeout: step.timeout, isIgnored, signal }),
      queryAll: (selector) => page.queryAll(selector),
      hasText: (text) => page.hasText(text),
      click: (element) => act(() => input.click(element)),
      act,
      pageErrors,
      signal,
    };

    if (Object.hasOwn(customActions, action)) return withDeadline(customActions[action](step, tools), timeout, signal);
    if (!Object.hasOwn(actions, action)) return `Unknown action: "${action}"`;
    const fields = [...FIELDS[action], 'name', 'timeout'];
    const unknown = Object.keys(step).find((field) => field !== 'action' && !fields.includes(field));
    if (unknown) return `${action} has no field "${unknown}". Its fields are ${fields.join(', ')}`;
    // A click may leave the page, and the answer to an earlier Save would then never be seen.
    if (CLICKS.includes(action)) await monitor.waitForWrites({ writeTimeout: step.timeout, signal });
    return actions[action](step, tools);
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
