// One press of Run. For each page it goes through the phases open, steps and leave, and it ends in "over".
auditKit.Run = class Run {
  static #LOAD_TIMEOUT = 30_000;
  static #SETTLE_TIMEOUT = 5000;
  static #WRITE_TIMEOUT = 10_000;
  /** A navigation that begins later than this after the last step is not that step's doing. */
  static #FOLLOW_TIME = 3000;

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

  /** `isVouched`: the runner has judged this address to be the first page's, so the panel does not. */
  static start(context, { mode, attempt, pages, isVouched }) {
    const totals = { passed: 0, failed: 0, notRun: 0, lines: [] };
    const run = new Run(context, { ...totals, mode, attempt, isVouched, queue: pages });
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

  /** Whether an address change now is the doing of the run's own steps. */
  get hasActed() {
    const { hasActed, isTouched, endedAt = Date.now() } = this.#state;
    return hasActed && !isTouched && Date.now() - endedAt < Run.#FOLLOW_TIME;
  }

  async proceed() {
    const state = this.#state;
    if (this.#isResumed && state.hasActed && auditKit.page.status() >= 500) {
      this.#tally.fail(`A step led to ${location.pathname}, which answers ${auditKit.page.status()}`, 'The next page');
    }
    if (this.isOver) return this.#end();
    this.#panel.showRunning(state);
    if (this.#isResumed) await auditKit.waiting.waitForPage(Run.#SETTLE_TIMEOUT, this.#stop.signal);
    const phases = {
      open: () => this.#open(),
      steps: () => this.#runSteps(),
      leave: () => this.#leave(),
    };
    while (!this.#stop.signal.aborted) await phases[state.phase]();
  }

  /** Ends the run early. `label` goes in the status, and `reason` beside each page with steps that never ran. */
  cutShort(label, reason) {
    if (this.isOver) return;
    const state = this.#state;
    const pagesLeft = state.queue.splice(0);
    state.cutShort = label;
    if (state.phase !== 'leave' && !this.#closePage(reason)) return;
    for (const page of pagesLeft) {
      this.#tally.log('heading', this.#suite.routes[page]);
      this.#tally.skip(this.#stepsOf(page).length, reason);
    }
    this.#end();
  }

  /** The person has used the page. From now on, a change of address is theirs, and the run does not follow it. */
  noteTouch() {
    this.#state.isTouched = true;
    if (this.#handoff?.isLeaving) return;
    this.#handoff?.release();
    this.#handoff = undefined;
  }

  noteAddressChange() {
    if (this.#state.isTouched) this.cutShort('Interrupted', 'you went to another page');
  }

  /** This document is going. Unless the run goes on in the next one, that one shows how far it got. */
  noteUnload() {
    if (!this.isOver && !this.#handoff?.isLeaving) {
      // Run stays disabled here, so that the runner reads the outcome in the next document, and sees that there is one.
      this.#onEnd = () => {};
      this.cutShort('Interrupted', 'the page was reloaded or left');
      auditKit.Handoff.leave(this.#state);
    }
    this.dispose();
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
    const isHere = state.mode !== 'all' && (state.isVouched || this.#routes.pageHere() === page);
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
      if (this.#isAstray()) return this.#endPage(`the page led to ${location.pathname}${location.hash}`);
      const step = steps[state.next];
      if (state.next === 0) state.view = this.#routes.viewHere();
      if (state.isActing) {
        // It clicked in the previous document and never answered. To run it again would click twice.
        this.#count(step, [`${step.name ?? step.action} was cut short by a new page. End the action with its click`]);
        continue;
      }
      const errors = await auditKit.runStep(step, this.#stepContext());
      if (signal.aborted) return;

      const { isActing } = state;
      // A step that the page left under has judged the wrong document: it does not count.
      if (isActing || !(this.#handoff?.isLeaving || this.#isAstray())) this.#count(step, errors);
      const isLeavingPossible = state.next < steps.length && (isActing || this.#handoff?.isLeaving);
      if (isLeavingPossible && !(await this.#isStaying(step))) return this.#giveUpOnLoad(step);
    }
    this.#endPage();
  }

  #isAstray() {
    const { isVouched, hasActed, page } = this.#state;
    return !isVouched && !hasActed && !this.#routes.isAt(page);
  }

  #stepContext() {
    const state = this.#state;
    const { monitor, Handoff } = auditKit;
    const { signal } = this.#stop;
    const act = (action) => {
      if (signal.aborted || this.#isAstray() || !this.#store(false)) return undefined;
      // The next document starts with no errors, so this one's are taken along.
      const earlierErrors = [...new Set([...state.earlierErrors, ...(monitor.read()?.errors ?? [])])];
      Object.assign(state, { isActing: true, hasActed: true, isTouched: false, earlierErrors });
      this.#handoff ??= new Handoff(state);
      monitor.watchRequests();
      return action();
    };
    const thrownErrors = () => {
      const errors = monitor.read()?.errors;
      if (!errors)
        throw new Error('monitor.js is not on this page. Give both entries in manifest.json the same matches');
      return [...new Set([...state.earlierErrors, ...errors])];
    };
    return { customActions: this.#suite.customActions, act, thrownErrors, signal };
  }

  #count(step, errors) {
    const state = this.#state;
    state.next++;
    state.isActing = false;
    if (errors.length === 0) this.#tally.pass(step);
    for (const error of errors) this.#tally.fail(error, `Step ${state.next} (${step?.action})`);
    this.#handoff?.save();
  }

  /** Resolves with true if this document stays, with false if the next one is overdue, and never if that one comes. */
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

  // Opening the next page would cancel whatever this page's last click is still sending.
  async #leave() {
    const { signal } = this.#stop;
    if (this.#state.hasActed) {
      await auditKit.monitor.waitForRequests(Run.#WRITE_TIMEOUT, signal);
      await this.#isStaying(this.#stepsOf(this.#state.page).at(-1) ?? {});
    }
    if (!signal.aborted) this.#beginNextPage();
  }

  /** `reason` says why the page's remaining steps do not run. */
  #endPage(reason) {
    if (!this.#closePage(reason)) return;
    if (this.#state.queue.length === 0) return this.#end();
    this.#state.phase = 'leave';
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
      auditKit.storeRecord(this.#state, isComplete);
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

  // The results go along to the page that the last step leads to, which it may do only once its request is answered.
  async #followLastStep() {
    const { monitor, waiting } = auditKit;
    const { signal } = new AbortController();
    const keepFollowing = () => {
      if (monitor.read()?.pendingRequests && this.hasActed) this.#state.endedAt = Date.now();
      return this.hasActed;
    };
    if (keepFollowing()) await waiting.waitFor(() => !keepFollowing(), Run.#LOAD_TIMEOUT, signal);
    if (!this.#handoff?.isLeaving) this.#handoff?.release();
  }
};
