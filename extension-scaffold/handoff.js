// Carries a run, through sessionStorage, to the document that one of its steps leads to, and to no other.
auditKit.Handoff = class Handoff {
  static #KEY = 'audit-handoff';

  /** The run that the previous document left for this one, if any. It can be taken once. */
  static take() {
    try {
      const left = JSON.parse(sessionStorage.getItem(Handoff.#KEY));
      if (!left) return undefined;
      sessionStorage.removeItem(Handoff.#KEY);
      // If another site or an error page came in between, this is not where the click led.
      return left.from === navigation.activation?.from?.id ? left.run : undefined;
    } catch {
      return undefined;
    }
  }

  /** Leaves `run` for whichever document comes next in this tab. */
  static leave(run) {
    try {
      sessionStorage.setItem(Handoff.#KEY, JSON.stringify({ from: navigation.currentEntry.id, run }));
    } catch {
      // If the storage is full, the run ends here, and its record says that it is not complete.
    }
  }

  /** Whether a navigation that the page began is on its way to a new document. */
  isLeaving = false;
  /** Whether that navigation follows a link to another site, where there is no panel. */
  isLeavingSite = false;
  #run;
  #isOwnUnload = false;
  /** Whether an unrelated navigation has replaced the page's own. This document is then still about to unload. */
  #isOvertaken = false;
  #onStay;
  #watching = new AbortController();

  constructor(run) {
    this.#run = run;
    const options = { signal: this.#watching.signal };
    navigation.addEventListener('navigate', (event) => this.#onNavigate(event), options);
    navigation.addEventListener('navigateerror', () => this.stay(), options);
    // A transition means that the app's router took the navigation over.
    navigation.addEventListener('currententrychange', () => navigation.transition && this.stay(), options);
    addEventListener('beforeunload', () => this.#onUnload(), options);
  }

  /** Keeps the stored run up to date while the page is leaving. */
  save() {
    if (this.isLeaving) Handoff.leave(this.#run);
  }

  /** Resolves with true if this document stays, with false if the next one times out, and never if the next one loads. */
  async stays(timeout, signal) {
    // A form's navigation begins a task after the click. A message is not slowed in a hidden tab, as a timer is.
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    });
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(timeout)]);
    while ((this.isLeaving || this.#isOvertaken) && !deadline.aborted) {
      await new Promise((resolve) => {
        this.#onStay = resolve;
        deadline.addEventListener('abort', resolve);
      });
    }
    this.#isOvertaken = false;
    return !this.isLeaving;
  }

  /** The navigation was cancelled, or did not replace the document. */
  stay() {
    if (!this.isLeaving) return;
    this.isLeaving = false;
    this.isLeavingSite = false;
    this.#isOwnUnload = false;
    sessionStorage.removeItem(Handoff.#KEY);
    // A navigation that replaces another first cancels the old one. The timer waits until the new one has begun.
    setTimeout(() => this.#onStay?.());
  }

  /** Stops watching navigations. A run that is already stored stays there for the next document. */
  release() {
    this.#watching.abort();
  }

  #onNavigate({ destination, downloadRequest, sourceElement }) {
    if (destination.sameDocument || downloadRequest !== null || !destination.url.startsWith('http')) return;
    this.isLeaving = true;
    this.isLeavingSite = sourceElement?.localName === 'a' && new URL(destination.url).origin !== location.origin;
    this.#isOwnUnload = true;
    this.save();
  }

  // The address bar and the runner unload a page without a `navigate` event. The run must not go on in the page that they open.
  #onUnload() {
    if (!this.#isOwnUnload && this.isLeaving) {
      this.isLeaving = false;
      this.#isOvertaken = true;
      sessionStorage.removeItem(Handoff.#KEY);
      this.release();
    }
    this.#isOwnUnload = false;
  }
};
