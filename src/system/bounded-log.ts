import { appendFileSync, renameSync, statSync } from 'node:fs';

/** Returns a function that appends to a log file. Once the file is over `limit` bytes, it is rotated to `<path>.1`. */
export function boundedLog(path: string, limit: number): (text: string) => void {
  let size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return (text) => {
    try {
      if (size > limit) {
        size = 0;
        renameSync(path, `${path}.1`);
      }
      appendFileSync(path, text);
      size += Buffer.byteLength(text);
    } catch {
      // A log that cannot be written must not end the sweep. The journal reports a full disk.
    }
  };
}
