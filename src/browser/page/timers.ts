// Keeps a record of a page's pending timers, so that they can be run before they are due. The record and the page's
// clock belong to one document, so the next page in the tab starts without the skipped time.

/**
 * Why `runAhead` paused. `request`: the page sent a request, whose response must arrive before the clock advances.
 * `more`: a batch of timers has run. `leaving`: the page is navigating away. `done`: no timer is left.
 */
type Pause = 'request' | 'more' | 'leaving' | 'done';

export interface Timers {
  /** Waits without being recorded as a timer of the page. */
  sleep(milliseconds: number): Promise<void>;
  /** Resolves when the page has no other task to run. */
  idle(): Promise<void>;
  /** Milliseconds until the next timer is due, or `Infinity`. */
  nextDueIn(): number;
  /** Notes that the user has done something to which the page may react after a delay, as with a debounced save. */
  noteInput(): void;
  /** Waits for the timers that input has caused, if they are due within `span` ms of it. False if there were none. */
  untilInputHandled(span: number): Promise<boolean>;
  /** Allows timers due within `span` ms to be run early, and blocks outgoing WebSocket messages and popups. */
  beginLookAhead(span: number): void;
  /** Runs the next timers early. `requests` counts the `fetch` and XHR calls since `beginLookAhead`. */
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
  /** Whether the timer was set while handling a message from a WebSocket, an event stream or a worker. */
  followsMessage: boolean;
  /** When the input that caused this timer happened. Undefined if no input did. */
  inputAt?: number;
}

// biome-ignore lint/suspicious/noExplicitAny: it wraps built-ins of every signature
type Wrapper = (original: (...args: any[]) => any, args: any[], self: any) => unknown;

/** Runs inside the page, before the page's own scripts. */
export function recordTimers(): Timers {
  /** Milliseconds that one `runAhead` may advance past its first timer, so the runner sees new requests in time. */
  const BATCH = 250;
  /** Once `MANY` timers have run early, those shorter than `FAST` ms count as animation, and run in real time. */
  const [MANY, FAST] = [200, 100];
  /** A timer set within this many ms of an outgoing socket or worker message may be the timeout for its reply. */
  const WITH_MESSAGE = 10;
  /** Timers set within this many ms of an input are caused by it. A framework may set them only once it has rendered. */
  const WITH_INPUT = 50;

  const { setTimeout, clearTimeout, scheduler, WebSocket, EventSource, Worker } = window;
  const realNow = performance.now.bind(performance);
  const pending = new Map<number, Timer>();
  const messagesSentAt: number[] = [];
  let skipped = 0;
  let requests = 0;
  let ahead: { until: number; ran: number; seenRequests: number; lastRanAt: number; last?: Timer } | undefined;
  let isLeaving = false;
  /** The input to which the page is reacting now. */
  let input: { at: number } | undefined;
  let running: Timer | undefined;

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
  const endInput = (ending = input): void => {
    if (input === ending) input = undefined;
  };
  const endInputIn = (milliseconds: number): void => {
    if (input) setTimeout(endInput, milliseconds, input);
  };
  const beginInput = (at: number): void => {
    input = { at };
    endInputIn(WITH_INPUT);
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
        // A debounce may set a second timer when its first one fires.
        if (timer.inputAt !== undefined) beginInput(timer.inputAt);
        running = timer;
        try {
          if (typeof handler === 'function') handler.apply(window, args);
          // biome-ignore lint/security/noGlobalEval: this is what the browser does with a handler that is a string
          else window.eval(handler);
        } finally {
          running = timer.inputAt = undefined;
        }
      };
      const timer: Timer = {
        id: original(run, delay),
        run,
        delay,
        repeats: name === 'setInterval',
        setAt: now(),
        dueAt: now() + delay,
        followsMessage: source instanceof WebSocket || source instanceof EventSource || source instanceof Worker,
        inputAt: running ? running.inputAt : window.event?.type === 'change' ? now() : input?.at,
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
    // A timer that is set after the response only shows or hides a message.
    endInputIn(0);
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
  // Drop WebSocket messages during a look-ahead: they may change data, and request interception does not see them.
  wrap(WebSocket.prototype, 'send', (original, args) => {
    noteMessage();
    if (ahead) queueMicrotask(cancelLatest);
    else original(...args);
  });
  // Wrap these two clocks now, not in `beginLookAhead`, because libraries keep their own references to them.
  wrap(Date, 'now', (original) => original() + Math.round(skipped));
  wrap(performance, 'now', now);
  addEventListener('input', () => beginInput(now()), true);
  for (const type of ['pointerdown', 'submit']) addEventListener(type, () => endInput(), true);

  /** Blocks popups in a look-ahead, as their requests would escape interception. Browsers block timed popups too. */
  function blockPopups(): void {
    const isBlocked = (target = ''): boolean => ahead !== undefined && !/^(_self|_top|_parent|)$/.test(target);
    const unlessBlocked: Wrapper = (original, args, element) =>
      isBlocked((element.form ?? element).getAttribute('target') ?? '') ? undefined : original(...args);
    wrap(window, 'open', (original, args) => (isBlocked(args[1] || '_blank') ? null : original(...args)));
    wrap(HTMLElement.prototype, 'click', unlessBlocked);
    wrap(HTMLFormElement.prototype, 'submit', unlessBlocked);
    wrap(HTMLFormElement.prototype, 'requestSubmit', unlessBlocked);
  }

  /** False for animation timers, and for timers that may await a socket or worker reply, which is not tracked. */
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
      // Each timer runs in its own task, so that an exception from it is reported as an uncaught error.
      const pause = await new Promise<Pause | undefined>((resolve) =>
        setTimeout(() => {
          const timer = nextTimer(mayRunEarly);
          if (isLeaving) return resolve('leaving');
          if (requests > state.seenRequests) return resolve('request');
          if (!timer || timer.dueAt > state.until) return resolve('done');
          if (timer.dueAt > batchEnd) return resolve('more');
          resolve(undefined);
          batchEnd = Math.min(batchEnd, timer.dueAt + BATCH);
          // The extra millisecond lets `cancelLatest` tell the timers set before this timer ran from those set after.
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
    noteInput: () => beginInput(now()),
    async untilInputHandled(span) {
      const isAwaited = ({ inputAt, dueAt }: Timer): boolean => inputAt !== undefined && dueAt <= inputAt + span;
      const isPending = (): boolean => Boolean(nextTimer(isAwaited) || (input && now() < input.at + span));
      if (!isPending()) return false;
      while (isPending()) await sleep(10);
      return true;
    },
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
