export type Pattern = string | RegExp;

export interface AppSettings {
  /** Further origins that belong to the app, such as a hosted API. */
  origins?: string[];
  /** Requests that the server keeps open on purpose. They are not waited for. */
  longPolls?: Pattern[];
  /** Milliseconds of network silence to wait for on a new page, for an app that loses clicks while it starts. */
  settle?: number;
  /** The paths of the app's sign-in pages. */
  authPaths?: string[];
  /** Matches an element that only a signed-out visitor sees. */
  signedOutSelector?: string;
}

/** What fails a test besides its assertions. Each check is on unless it is set to `false`. */
export interface PageChecks {
  uncaughtErrors?: boolean;
  consoleErrors?: boolean;
  failedRequests?: boolean;
  /** An error does not count if its message or its address matches one of these. */
  ignore?: Pattern[];
}

/** The options that this project adds to Playwright's `use`. */
export interface Options {
  app: AppSettings;
  pageChecks: PageChecks;
}

export interface App extends AppSettings {
  appUrl: string;
  appOrigins: string[];
}
