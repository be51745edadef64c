// The built-in actions. An action returns true to pass. To fail, it returns a message or a list of them.
auditKit.actions = (() => {
  const { input, keyboard, page } = auditKit;

  const CHECKS = {
    async verifyElement(step, { waitFor }) {
      const selector = textField(step, 'selector');
      return (await waitFor(() => page.queryAll(selector).length > 0)) || `Element not found: ${selector}`;
    },

    async verifyText(step, { waitFor }) {
      const text = textField(step, 'text');
      return (await waitFor(() => showsText(step, text))) || `Text not found${scopeOf(step)}: "${text}"`;
    },

    async verifyAbsent(step, { waitForSteady, waitForRequests }) {
      await waitForRequests();
      if (step.text !== undefined) {
        const text = textField(step, 'text');
        return (await waitForSteady(() => !showsText(step, text))) || `Text is shown${scopeOf(step)}: "${text}"`;
      }
      if (step.selector === undefined) throw new TypeError('the step needs a text or a selector');
      const selector = textField(step, 'selector');
      return (
        (await waitForSteady(() => !page.queryAll(selector).some(page.canBeSeen))) || `Element is shown: ${selector}`
      );
    },

    async countElements(step, { waitFor, waitForSteady }) {
      const selector = textField(step, 'selector');
      const hasMax = step.max !== undefined;
      const min = hasMax && step.min === undefined ? 0 : countField(step, 'min');
      const max = hasMax ? countField(step, 'max') : Number.POSITIVE_INFINITY;
      if (min > max) throw new TypeError('min must not be above max');
      let count;
      const isInRange = () => {
        count = page.queryAll(selector).length;
        return min <= count && count <= max;
      };
      if (await (hasMax ? waitForSteady : waitFor)(isInRange)) return true;
      return `Expected ${count < min ? `at least ${min}` : `at most ${max}`} of ${selector}, found ${count}`;
    },

    async verifyContent(_step, { waitFor, waitForRequests }) {
      await waitForRequests();
      if (page.status() >= 400) return `HTTP ${page.status()}`;
      return (await waitFor(page.hasOwnContent)) || 'The page has no content besides its menus, header and footer';
    },

    async verifyNoErrors(step, { waitFor, waitForRequests, pageErrors }) {
      const ignored = [step.ignore ?? []].flat().map((pattern) => patternField(pattern));
      const isIgnored = (message) => ignored.some((matches) => matches(message));
      await waitFor(() => document.readyState === 'complete');
      const unanswered = (await waitForRequests(isIgnored)).map((name) => `Request failed: ${name} got no answer`);
      const errors = [...pageErrors(), ...unanswered].filter((error) => !isIgnored(error));
      return errors.length === 0 || errors;
    },
  };

  const INPUTS = {
    async clickButton(step, { waitFor, click }) {
      const text = textField(step, 'text');
      let button;
      const isReady = await waitFor(() => {
        button = page.findButton(text);
        return button && page.isEnabled(button) && !page.isBehindDialog(button);
      });
      if (!button) return `Button not found: "${text}"`;
      if (!isReady) return `Button is ${page.isEnabled(button) ? 'behind a dialog' : 'disabled'}: "${text}"`;
      click(button);
      return true;
    },

    async click(step, tools) {
      const { element, problem } = await usableElement(step, tools);
      if (problem) return problem;
      tools.click(element);
      return true;
    },

    // The value stays out of every message, as it may be a password.
    async fill(step, tools) {
      const value = valueField(step.value);
      const { element, problem } = await usableElement(step, tools, input.fieldOf);
      if (problem) return problem;
      if (!input.isTextField(element)) return `Not a text field: ${step.selector}`;
      if (element.readOnly) return `Field is read-only: ${step.selector}`;
      return tools.act(() => input.fill(element, value)) || `Field does not take this value: ${step.selector}`;
    },

    async select(step, tools) {
      const values = [step.value].flat().map(valueField);
      const { element, problem } = await usableElement(step, tools, input.fieldOf);
      if (problem) return problem;
      if (!element.matches('select')) return `Not a <select>: ${step.selector}`;
      if (values.length !== 1 && !element.multiple) return `The list takes one value: ${step.selector}`;
      const optionFor = (wanted) => {
        const options = [...element.options].filter(page.isEnabled);
        return options.find(({ value }) => value === wanted) ?? options.find(({ label }) => label === wanted);
      };
      if (!(await tools.waitFor(() => values.every(optionFor)))) {
        return `Option not found in ${step.selector}: "${values.find((value) => !optionFor(value))}"`;
      }
      tools.act(() => input.select(element, values.map(optionFor)));
      return true;
    },

    async press(step, tools) {
      const stroke = keyboard.parse(textField({ key: step.key ?? step.value }, 'key'));
      const { element, problem } =
        step.selector === undefined
          ? { element: keyboard.focusedElement() }
          : await usableElement(step, tools, input.fieldOf);
      if (problem) return problem;
      tools.act(() => keyboard.press(element, stroke));
      return true;
    },
  };

  /** Waits until the step's selector matches an element that is shown and enabled. */
  async function usableElement(step, { waitFor }, resolve = (element) => element) {
    const selector = textField(step, 'selector');
    let matches = [];
    let element;
    const isReady = await waitFor(() => {
      matches = page.queryAll(selector).map(resolve);
      element = page.mostUsable(matches.filter(canBeReached));
      return element && page.isEnabled(element) && !page.isBehindDialog(element);
    });
    if (isReady) return { element };
    if (element && page.isEnabled(element)) return { problem: `Element is behind a dialog: ${selector}` };
    const state = element ? 'is disabled' : matches.length > 0 ? 'is hidden' : 'not found';
    return { problem: `Element ${state}: ${selector}` };
  }

  // A styled checkbox is often a transparent input, or a hidden one with a label.
  function canBeReached(element) {
    if (!element.matches('[type=checkbox], [type=radio]')) return page.isShown(element);
    return element.checkVisibility() || [...element.labels].some(page.isShown);
  }

  function showsText(step, text) {
    if (step.selector === undefined) return page.hasText(text);
    const scopes = page.queryAll(textField(step, 'selector')).filter(page.canBeSeen);
    return scopes.some((scope) => page.hasText(text, scope));
  }

  function scopeOf({ selector }) {
    return selector === undefined ? '' : ` in ${selector}`;
  }

  // An empty text is on every page, so a forgotten field must not be taken for one.
  function textField(step, field) {
    const value = typeof step[field] === 'number' ? String(step[field]) : step[field];
    if (typeof value !== 'string' || value.trim() === '') throw new TypeError(`the step needs a ${field}`);
    return value;
  }

  function valueField(value) {
    if (typeof value !== 'string' && typeof value !== 'number') throw new TypeError('the step needs a value');
    return String(value);
  }

  function countField(step, field) {
    if (!Number.isInteger(step[field]) || step[field] < 0) throw new TypeError(`${field} must be a whole number`);
    return step[field];
  }

  function patternField(pattern) {
    if (pattern instanceof RegExp) return (error) => error.search(pattern) >= 0;
    if (typeof pattern !== 'string' || pattern.trim() === '') throw new TypeError('ignore must list texts or RegExps');
    return (error) => error.includes(pattern);
  }

  return { ...CHECKS, ...INPUTS };
})();
