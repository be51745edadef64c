// Counts a run's steps, and shows them on the panel. The counts are kept in `state`, which goes on to the next document.
auditKit.Tally = class Tally {
  static #MAX_PASSED_LINES = 200;

  constructor(state, panel) {
    this.state = state;
    this.panel = panel;
    panel.clear();
    for (const line of state.lines) panel.addLine(...line);
  }

  pass(step) {
    this.state.passCount++;
    this.state.passed++;
    this.log('passed', step.name ?? `${step.action} ${step.text ?? step.key ?? step.selector ?? ''}`);
  }

  /** `source` names the step without quoting the page. The runner shows it if Claude in Chrome withholds the message. */
  fail(message, source) {
    this.state.errors.push(message);
    this.state.failedSteps.push(source);
    this.state.failed++;
    this.log('failed', message);
  }

  skip(stepCount, reason) {
    if (stepCount === 0) return this.log('idle', 'No checks');
    this.state.notRun += stepCount;
    this.log('partial', `${stepCount} ${stepCount === 1 ? 'step' : 'steps'} not run: ${reason}`);
  }

  /** In a long run, the oldest lines of passed steps are dropped. All other lines stay. */
  log(tone, text) {
    const { lines } = this.state;
    lines.push([tone, text]);
    this.panel.addLine(tone, text);
    const isPassed = ([kind]) => kind === 'passed';
    if (lines.filter(isPassed).length <= Tally.#MAX_PASSED_LINES) return;
    const oldest = lines.findIndex(isPassed);
    lines.splice(oldest, 1);
    this.panel.removeLine(oldest);
  }

  /** Green needs every step to have run. `subject` names the page that was checked, if the tab now shows another. */
  showTotal(subject) {
    const { passed, failed, notRun, cutShort } = this.state;
    const counts = [cutShort, `${passed} passed`, `${failed} failed`, notRun > 0 && `${notRun} not run`];
    const text = `${subject ? `${subject}: ` : ''}${counts.filter(Boolean).join(' · ')}`;
    if (failed > 0) this.panel.showStatus('failed', text);
    else if (notRun > 0 || cutShort) this.panel.showStatus('partial', text);
    else if (passed === 0) this.panel.showStatus('idle', 'No checks');
    else this.panel.showStatus('passed', text);
  }
};
