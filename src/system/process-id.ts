/** Identifies a process. The pid alone is not enough, since the system reuses pids. */
export interface ProcessId {
  pid: number;
  started: string;
}
