export const EXIT = {
  ok: 0,
  /** A route failed or was skipped; for `doctor`, not ready. */
  failed: 1,
  couldNotStart: 2,
  halted: 3,
  SIGHUP: 129,
  SIGINT: 130,
  SIGTERM: 143,
} as const;
