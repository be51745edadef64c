/** One running fake `claude`, which a test controls. */
export interface Spawn {
  args: string[];
  env: Record<string, string>;
  cwd: string;
  prompt: string;
  pid: number;
  /** Each event as a line of JSON. A string goes out as it is, with no newline added. */
  print(...events: (object | string)[]): Promise<void>;
  printError(text: string): Promise<void>;
  /** Starts a process that shares this one's stdout and stderr and hangs; `detached` gives it a session of its own. */
  grandchild(options?: { detached?: boolean }): Promise<Spawn>;
  /** From now on only SIGKILL ends it. */
  ignoreSignals(): Promise<void>;
  exit(codeOrSignal: number | NodeJS.Signals): Promise<void>;
  /** Does nothing; resolves once the process has been ended. */
  hang(): Promise<void>;
}
