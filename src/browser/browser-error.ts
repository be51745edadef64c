/** The browser has died, cannot be reached, or does not answer. */
export class BrowserError extends Error {}
