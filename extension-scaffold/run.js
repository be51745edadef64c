// One press of Run. Each page goes through the phases "open" and "steps", and the run ends in the phase "over".
auditKit.Run = class Run {
  static #LOAD_TIMEOUT = 30_000;
  static #SETTLE_TIMEOUT = 5000;
  /** A navigation that begins this soon after the run's end still counts as caused by the last step. */
  static #FOLLOW_TIME = 3000;

  /** Statuses with which an app refuses a form's input. A step may provoke them on purpose. */
  static #REFUSED_INPUT = [400, 409, 422];

  #suite;
  #routes;
  #panel;
  #tally;
  #onEnd;
  /** Plain data, so that it can cross to the next document. */
  #state;
  #handoff;
  #isResumed = false;
  #stop = new AbortController();

  /** `isPageConfirmed`: the runner has already checked that this address shows the first page. */
  static start(context, { mode, attempt, pages, isPageConfirmed }) {
    const totals = { passed: 0, failed: 0, notRun: 0, lines: [] };
    auditKit.tracker.forget(pages);
    const run = new Run(context, { ...totals, mode, attempt, isPageConfirmed, queue: pages });
    run.#beginNextPage();
    return run;
  }

  /** The run that the previous document left for this one, if any. */
  static resume(context) {
    const state = auditKit.Handoff.take();
    if (!state) return undefined;
    const run = new Run(context, state);
    run.#handoff = new auditKit.Handoff(state);
    run.#isResumed = true;
    return run;
  }

  constructor({ suite, routes, panel, onEnd }, state) {
    this.#suite = suite;
    this.#routes = routes;
    this.#panel = panel;
    this.#onEnd = onEnd;
    this.#state = state;
    this.#tally = new auditKit.Tally(state, panel);
  }

  get isOver() {
    return this.#state.phase === 'over';
  }

  /** Whether a change of address would now count as caused by the run's last step. */
  get isFollowingLastStep() {
    const { hasActed, isTouched, endedAt = Date.now() } = this.#state;
    return hasActed && !isTouched && Date.now() - endedAt < Run.#FOLLOW_TIME;
  }

  async proceed() {
    const state = this.#state;
    if (this.#isResumed && state.hasActed && !state.isInterrupted) this.#checkStatus();
    if (this.isOver) return this.reviseResult();
    this.#panel.showRunning(state);
    if (this.#isResumed) await auditKit.waiting.waitForPage(Run.#SETTLE_TIMEOUT, this.#stop.signal);
    while (!this.#stop.signal.aborted) await (state.phase === 'open' ? this.#open() : this.#runSteps());
  }

  /** Ends the run early. `label` goes in the status, and `reason` beside each page with steps that never ran. */
  cutShort(label, reason) {
    if (this.isOver) return;
    const state = this.#state;
    const pagesLeft = state.queue.splice(0);
    Object.assign(state, { cutShort: label, isInterrupted: true });
    if (!this.#closePage(reason)) return;
    for (const page of pagesLeft) {
      this.#tally.log('heading', this.#suite.routes[page]);
      this.#tally.skip(this.#stepsOf(page).length, reason);
    }
    this.#end();
  }

  /** The person has used the page. From now on, the run does not follow a change of address. */
  noteTouch() {
    this.#state.isTouched = true;
    if (this.#handoff?.isLeaving) return;
    this.#handoff?.release();
    this.#handoff = undefined;
  }

  /** The page is about to go to another address. */
  noteNavigation({ navigationType, userInitiated, destination }) {
    // The next document starts with no errors, so this one's are taken along.
    if (this.#state.hasActed) this.#state.earlierErrors = this.#errorsSoFar();
    if (navigationType !== 'traverse' || (!userInitiated && this.#handoff)) return;
    this.noteTouch();
    if (destination.sameDocument || this.isOver) return;
    // Back can show a cached page before this one gets `pagehide`, so the run is handed over now.
    this.cutShort('Interrupted', 'you went to another page');
    auditKit.Handoff.leave(this.#state);
  }

  noteAddressChange() {
    if (this.#state.isTouched) this.cutShort('Interrupted', 'you went to another page');
  }

  /** This document is unloading. If the run does not go on in the next document, the panel there shows how far it got. */
  noteUnload() {
    if (!this.isOver && !this.#handoff?.isLeaving) {
      // Run stays disabled here, so that the runner reads the outcome in the next document, and sees that there is one.
      this.#onEnd = () => {};
      this.cutShort('Interrupted', 'the page was reloaded or left');
      auditKit.Handoff.leave(this.#state);
    }
    this.dispose();
  }

  /** For a page that the last step has led to after the run was over. */
  reviseResult() {
    const { hasActed, isInterrupted, isComplete } = this.#state;
    if (hasActed && !isInterrupted && !this.#store(isComplete && !this.#noteSignOut())) return;
    this.#end();
  }

  showTotal() {
    const { mode, page, view, hasActed } = this.#state;
    const isElsewhere = mode !== 'all' && (view !== this.#routes.viewHere() || (hasActed && this.#isResumed));
    this.#tally.showTotal(isElsewhere ? page : undefined);
  }

  dispose() {
    this.#handoff?.release();
    this.#stop.abort();
  }

  #stepsOf(page) {
    const { tests = {} } = this.#suite;
    return Object.hasOwn(tests, page) ? tests[page] : [];
  }

  #beginNextPage() {
    const state = this.#state;
    const page = state.queue.shift();
    const isHere = state.mode !== 'all' && (state.isPageConfirmed || this.#routes.pageHere() === page);
    const phase = isHere || this.#stepsOf(page).length === 0 ? 'steps' : 'open';
    const counts = { next: 0, passCount: 0, errors: [], failedSteps: [], earlierErrors: [] };
    Object.assign(state, { ...counts, page, phase, hasActed: false, isActing: false, isTouched: false });
    if (state.mode === 'all') this.#tally.log('heading', this.#suite.routes[page]);
    if (state.mode === 'all' && this.#stepsOf(page).length === 0) this.#tally.log('idle', 'No checks');
    this.#panel.select(page);
  }

  async #open() {
    const { opening, Handoff } = auditKit;
    const { page } = this.#state;
    const { signal } = this.#stop;
    if (this.#routes.isPattern(page)) return this.#endPage('its path is a pattern. Open such a page, and press Run');

    const url = this.#routes.urlOf(page);
    let obstacle = await opening.findObstacle(url, Run.#LOAD_TIMEOUT, signal);
    if (signal.aborted) return;
    if (!obstacle) {
      Object.assign(this.#state, { phase: 'steps', isTouched: false });
      this.#handoff ??= new Handoff(this.#state);
      if ((await opening.load(url, this.#handoff, Run.#LOAD_TIMEOUT, signal)) || signal.aborted) return;
      window.stop();
      obstacle = `no answer in ${Run.#LOAD_TIMEOUT} ms`;
    }
    this.#tally.fail(`${this.#suite.routes[page]} did not open: ${obstacle}`, 'Opening the page');
    this.#endPage('the page did not open');
  }

  async #runSteps() {
    const state = this.#state;
    const { signal } = this.#stop;
    const steps = this.#stepsOf(state.page);
    if (this.#suite.error) {
      this.#tally.fail(this.#suite.error, 'Loading tests.js');
      return this.#endPage('tests.js did not load');
    }

    while (state.next < steps.length) {
      if (state.mode === 'first-failure' && state.errors.length > 0)
        return this.#endPage('stopped at the first failure');
      if (this.#isOnWrongPage()) return this.#endPage(`the page led to ${location.pathname}${location.hash}`);
      const step = steps[state.next];
      if (state.next === 0) state.view = this.#routes.viewHere();
      if (state.isActing) {
        // The step clicked in the previous document, and never returned. Running it again would click twice.
        this.#count(step, [`${step.name ?? step.action} was cut short by a new page. End the action with its click`]);
        continue;
      }
      const errors = await auditKit.runStep(step, this.#stepContext(step));
      if (signal.aborted) return;

      const { isActing } = state;
      // If the page navigated while a check ran, the check saw the wrong document, and does not count.
      if (isActing || !(this.#handoff?.isLeaving || this.#isOnWrongPage())) this.#count(step, errors);
      const isLeavingPossible = state.next < steps.length && (isActing || this.#handoff?.isLeaving);
      if (isLeavingPossible && !(await this.#isStaying(step))) return this.#giveUpOnLoad(step);
    }
    await this.#finishPage(steps.at(-1) ?? {});
  }

  /** A page's result waits for what its last click leads to, which may be an error page or the sign-in. */
  async #finishPage(lastStep) {
    const { signal } = this.#stop;
    if (!this.#state.hasActed || this.#handoff?.isLeavingSite) return this.#endPage();
    // verifyNoErrors has waited for the requests itself.
    if (lastStep.action !== 'verifyNoErrors')
      await auditKit.monitor.waitForRequests({ timeout: Run.#SETTLE_TIMEOUT, signal });
    if (!(await this.#isStaying(lastStep))) return this.#giveUpOnLoad(lastStep);
    this.#endPage(this.#noteSignOut() ? 'the session ended' : undefined);
  }

  /** Fails the run if a step has led to an error page, unless that step has the status as its `expectStatus`. */
  #checkStatus() {
    const { expectStatus } = this.#state;
    const status = auditKit.page.status();
    const isRight = expectStatus ? status === expectStatus : status < 400 || Run.#REFUSED_INPUT.includes(status);
    if (!isRight) this.#tally.fail(`A step led to ${location.pathname}, which answers ${status}`, 'The next page');
  }

  /** Whether the steps have ended on a sign-in page. If so, the panel says that. */
  #noteSignOut() {
    const state = this.#state;
    if (state.beganOnSignIn || state.view === this.#routes.viewHere() || !auditKit.page.asksToSignIn()) return false;
    state.cutShort = 'Signed out';
    this.#tally.log('partial', `The steps ended on a sign-in page, ${location.pathname}. Sign in, and run them again`);
    return true;
  }

  /** The errors of this document, and of the earlier ones that this page's steps went through. */
  #errorsSoFar() {
    return [...new Set([...this.#state.earlierErrors, ...(auditKit.monitor.read()?.errors ?? [])])];
  }

  #isOnWrongPage() {
    const { isPageConfirmed, hasActed, page } = this.#state;
    return !isPageConfirmed && !hasActed && !this.#routes.isAt(page);
  }

  #stepContext(step) {
    const state = this.#state;
    const { monitor, Handoff } = auditKit;
    const { signal } = this.#stop;
    const act = (action) => {
      if (signal.aborted || this.#isOnWrongPage() || !this.#store(false)) return undefined;
      if (!state.hasActed) state.beganOnSignIn = auditKit.page.asksToSignIn();
      Object.assign(state, { isActing: true, hasActed: true, isTouched: false, expectStatus: step.expectStatus });
      this.#handoff ??= new Handoff(state);
      monitor.noteInput();
      return action();
    };
    const pageErrors = () => {
      if (monitor.read()) return this.#errorsSoFar();
      throw new Error('monitor.js is not on this page. Give both entries in manifest.json the same matches');
    };
    return { customActions: this.#suite.customActions, act, pageErrors, signal };
  }

  #count(step, errors) {
    const state = this.#state;
    state.next++;
    state.isActing = false;
    if (errors.length === 0) this.#tally.pass(step);
    for (const error of errors) this.#tally.fail(error, `Step ${state.next} (${step?.action})`);
    this.#handoff?.save();
  }

  /** Resolves with true if this document stays, with false if the next one times out, and never if the next one loads. */
  async #isStaying({ download, loadTimeout = Run.#LOAD_TIMEOUT }) {
    const handoff = this.#handoff;
    // To the page, a download looks like a navigation that never ends.
    const stays = !handoff || (await handoff.stays(download ? 0 : loadTimeout, this.#stop.signal));
    if (this.#stop.signal.aborted) return false;
    handoff?.stay();
    return stays || download;
  }

  #giveUpOnLoad({ loadTimeout = Run.#LOAD_TIMEOUT }) {
    if (this.#stop.signal.aborted) return;
    const message = `The next page did not load in ${loadTimeout} ms. If the click saves a file or is answered with 204, set download: true`;
    this.#tally.fail(message, 'Loading the next page');
    this.#endPage('the next page did not load');
  }

  /** `reason` says why the page's remaining steps do not run. */
  #endPage(reason) {
    if (!this.#closePage(reason)) return;
    if (this.#state.queue.length === 0) return this.#end();
    this.#beginNextPage();
    this.#handoff?.save();
  }

  #closePage(reason) {
    const { mode, page, next, errors } = this.#state;
    const stepsLeft = this.#stepsOf(page).length - next;
    if (stepsLeft > 0) this.#tally.skip(stepsLeft, reason);
    const wasPassedOver = mode === 'all' && next === 0 && errors.length === 0;
    return wasPassedOver || this.#store(reason === undefined);
  }

  /** Ends the run, and gives false, if the record cannot be stored. */
  #store(isComplete) {
    try {
      this.#state.isComplete = isComplete;
      auditKit.tracker.store(this.#state, isComplete);
      return true;
    } catch (error) {
      const storage = error.name === 'QuotaExceededError' ? 'full' : 'blocked';
      this.#state.cutShort = 'Not stored';
      this.#end();
      this.#panel.showError(`The result could not be stored: this site's localStorage is ${storage}.`);
      return false;
    }
  }

  #end() {
    this.#state.phase = 'over';
    this.#state.endedAt ??= Date.now();
    this.#handoff?.save();
    this.#followLastStep();
    this.#stop.abort();
    this.#onEnd();
  }

  // An app may move on a moment after it has saved. The results then go along to the next page.
  #followLastStep() {
    const release = () => this.#handoff?.isLeaving || this.#handoff?.release();
    if (this.isFollowingLastStep) setTimeout(release, this.#state.endedAt + Run.#FOLLOW_TIME - Date.now());
    else release();
  }
};
