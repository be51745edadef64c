export type Health = { up: true } | { up: false; detail: string };

/** `detail` says what was done or, if that did not help, the cause and the remedy. */
export interface Repair {
  repaired: boolean;
  detail: string;
}

/** Looks after the surroundings of a sweep. Every method ends by itself, and rejects only when `signal` aborts. */
export interface Recovery {
  /** Asked before every route, so it costs next to nothing: does the app's port take connections? */
  glanceAtApp(signal: AbortSignal): Promise<Health>;
  /** Does the app answer a request? Callers that ask at the same time share one probe. */
  probeApp(signal: AbortSignal): Promise<Health>;
  /** Starts the dev server, or waits for the app. With `force`, a server of ours is restarted even if it answers. */
  reviveApp(options: { force: boolean }, signal: AbortSignal): Promise<Repair>;
  /** Starts the user's Chrome if it is not running. With `force`, a running one is asked to quit first. */
  reviveBrowser(options: { force: boolean }, signal: AbortSignal): Promise<Repair>;
}
