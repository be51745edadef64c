// Keeps a record of a page's pending timers, so that they can be run before they are due. The record and the page's
// clock belong to one document, so the next page in the tab starts at the real time again.

/**
 * Why `runAhead` has paused. `request`: the page has sent one, which must be answered before the clock moves on.
 * `more`: it has run a batch of timers. `leaving`: the page has begun to load another. `done`: no timer is left to run.
 */
type Pause = 'request' | 'more' | 'leaving' | 'done';

export interface Timers {
  /** Waits without being recorded as a timer of the page. */
  sleep(milliseconds: number): Promise<void>;
  /** Resolves when the page has no other task to run. */
  idle(): Promise<void>;
  /** Milliseconds until the next timer is due, or `Infinity`. */
  nextDueIn(): number;
  /** From now on, timers that are due within `span` may be run early. WebSocket messages and popups are blocked. */
  beginLookAhead(span: number): void;
  /** `requests` counts the calls of `fetch` and `XMLHttpRequest` since `beginLookAhead`. */
  runAhead(): Promise<{ pause: Pause; requests: number }>;
  /** Cancels the timer that ran last, if it repeats, and every timer that has been set since. */
  cancelLatest(): void;
  endLookAhead(): void;
}

interface Timer {
  id: number;
  run(): void;
  delay: number;
  repeats: boolean;
  setAt: number;
  dueAt: number;
  /** It was set when a message came from a socket, an event stream or a worker. */
  followsMessage: boolean;
}

// biome-ignore lint/suspicious/noExplicitAny: it wraps built-ins of every signature
type Wrapper = (original: (...args: any[]) => any, args: any[], self: any) => unknown;

/** Runs inside the page, before the page's own scripts. */
export function recordTimers(): Timers {
  /** One call of `runAhead` moves the clock this far past its first timer, so that the runner sees new requests in time. */
  const BATCH = 250;
  /** After this many timers, those with a shorter delay than `FAST` are taken for an animation, and left to real time. */
  const [MANY, FAST] = [200, 100];
  /** A timer that is set this close to an outgoing message may be the timeout for its reply. */
  const WITH_MESSAGE = 10;

  const { setTimeout, clearTimeout, scheduler, WebSocket, EventSource, Worker } = window;
  const realNow = performance.now.bind(performance);
  const pending = new Map<number, Timer>();
  const messagesSentAt: number[] = [];
  let skipped = 0;
  let requests = 0;
  let ahead: { until: number; ran: number; seenRequests: number; lastRanAt: number; last?: Timer } | undefined;
  let isLeaving = false;

  const now = (): number => realNow() + skipped;
  const sleep = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const idle = (): Promise<void> => scheduler?.postTask(() => {}, { priority: 'background' }) ?? sleep(0);
  const noteLeaving = (): void => {
    isLeaving = true;
  };
  const cancel = ({ id }: Timer): void => {
    clearTimeout(id);
    pending.delete(id);
  };
  // biome-ignore lint/suspicious/noExplicitAny: it wraps built-ins of every signature
  const wrap = (owner: any, name: string, call: Wrapper): void => {
    owner[name] = new Proxy(owner[name], { apply: (original, self, args) => call(original.bind(self), args, self) });
  };

  for (const name of ['setTimeout', 'setInterval']) {
    wrap(window, name, (original, [handler, wanted, ...args]) => {
      const delay = Math.max(0, wanted | 0);
      const source = window.event?.target;
      const run = (): void => {
        if (timer.repeats) timer.dueAt = now() + delay;
        else cancel(timer);
        if (typeof handler === 'function') handler.apply(window, args);
        // biome-ignore lint/security/noGlobalEval: this is what the browser does with a handler that is a string
        else window.eval(handler);
      };
      const timer: Timer = {
        id: original(run, delay),
        run,
        delay,
        repeats: name === 'setInterval',
        setAt: now(),
        dueAt: now() + delay,
        followsMessage: source instanceof WebSocket || source instanceof EventSource || source instanceof Worker,
      };
      pending.set(timer.id, timer);
      return timer.id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (original, [id]) => {
      pending.delete(Number(id));
      original(id);
    });
  }
  const countRequest: Wrapper = (original, args) => {
    requests++;
    return original(...args);
  };
  wrap(window, 'fetch', countRequest);
  wrap(XMLHttpRequest.prototype, 'send', countRequest);
  const noteMessage = (): void => {
    messagesSentAt.push(now());
    if (messagesSentAt.length > 100) messagesSentAt.shift();
  };
  wrap(Worker.prototype, 'postMessage', (original, args) => {
    noteMessage();
    original(...args);
  });
  // A message may be a write, and no request gate sees it.
  wrap(WebSocket.prototype, 'send', (original, args) => {
    noteMessage();
    if (ahead) queueMicrotask(cancelLatest);
    else original(...args);
  });
  // Libraries keep their own reference to these two, so they cannot wait for `beginLookAhead`.
  wrap(Date, 'now', (original) => original() + Math.round(skipped));
  wrap(performance, 'now', now);

  /** The gate over this tab would not see a popup's requests. Browsers block a popup that a timer opens, too. */
  function blockPopups(): void {
    const isBlocked = (target = ''): boolean => ahead !== undefined && !/^(_self|_top|_parent|)$/.test(target);
    const unlessBlocked: Wrapper = (original, args, element) =>
      isBlocked((element.form ?? element).getAttribute('target') ?? '') ? undefined : original(...args);
    wrap(window, 'open', (original, args) => (isBlocked(args[1] || '_blank') ? null : original(...args)));
    wrap(HTMLElement.prototype, 'click', unlessBlocked);
    wrap(HTMLFormElement.prototype, 'submit', unlessBlocked);
    wrap(HTMLFormElement.prototype, 'requestSubmit', unlessBlocked);
  }

  /** The runner cannot wait for the reply to a message, so it leaves alone each timer that may be waiting for one. */
  function mayRunEarly({ followsMessage, setAt, delay }: Timer): boolean {
    const isAnimation = delay < FAST && (ahead?.ran ?? 0) > MANY;
    return !isAnimation && !followsMessage && !messagesSentAt.some((at) => Math.abs(at - setAt) < WITH_MESSAGE);
  }

  function nextTimer(isEligible: (timer: Timer) => boolean = () => true): Timer | undefined {
    let next: Timer | undefined;
    for (const timer of pending.values()) if ((!next || timer.dueAt < next.dueAt) && isEligible(timer)) next = timer;
    return next;
  }

  function cancelLatest(): void {
    for (const timer of pending.values())
      if (ahead && (timer === ahead.last || timer.setAt >= ahead.lastRanAt)) cancel(timer);
  }

  async function runBatch(state: NonNullable<typeof ahead>): Promise<Pause> {
    let batchEnd = Number.POSITIVE_INFINITY;
    while (true) {
      await Promise.race([idle(), sleep(200)]);
      // Each timer runs in a task of its own, so that what it throws is an uncaught error.
      const pause = await new Promise<Pause | undefined>((resolve) =>
        setTimeout(() => {
          const timer = nextTimer(mayRunEarly);
          if (isLeaving) return resolve('leaving');
          if (requests > state.seenRequests) return resolve('request');
          if (!timer || timer.dueAt > state.until) return resolve('done');
          if (timer.dueAt > batchEnd) return resolve('more');
          resolve(undefined);
          batchEnd = Math.min(batchEnd, timer.dueAt + BATCH);
          // The extra millisecond keeps apart the timers that were set before this one ran, and those set after.
          skipped += Math.max(0, timer.dueAt - now()) + 1;
          Object.assign(state, { last: timer, lastRanAt: now(), ran: state.ran + 1 });
          timer.run();
        }),
      );
      if (pause) return pause;
    }
  }

  return {
    sleep,
    idle,
    cancelLatest,
    nextDueIn: () => (nextTimer()?.dueAt ?? Number.POSITIVE_INFINITY) - now(),
    beginLookAhead(span) {
      [requests, isLeaving] = [0, false];
      ahead = { until: now() + span, ran: 0, seenRequests: 0, lastRanAt: now() };
      addEventListener('beforeunload', noteLeaving);
      blockPopups();
      window.Date = new Proxy(Date, {
        construct: (original, args, kind) => Reflect.construct(original, args.length > 0 ? args : [Date.now()], kind),
      });
      Date.prototype.constructor = Date;
    },
    async runAhead() {
      const pause = ahead ? await runBatch(ahead) : 'done';
      if (ahead) ahead.seenRequests = requests;
      if (pause === 'done') removeEventListener('beforeunload', noteLeaving);
      return { pause, requests };
    },
    endLookAhead() {
      ahead = undefined;
    },
  };
}
