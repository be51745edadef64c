// A sandboxed program only gets ordinary errors, such as "no such file". These patterns find those that the sandbox
// probably caused.
import { existsSync, statSync } from 'node:fs';
import { shortList } from '../system/text.ts';

/** Matches the connection errors of the operating system, Bun, Prisma, MySQL and proxy clients. */
const NO_CONNECTION =
  /\b(ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND|ConnectionRefused)\b|Connection refused|Network is unreachable|failure in name resolution|Could not resolve host|Unable to connect\. Is|Can't (reach database|connect to .*server)|[Tt]unnel.*\b403\b/;
const NO_WRITE = /EROFS|read-only file system|readonly database|operation not permitted/i;
const NO_FILE = /ENOENT|no such file|not found|cannot (find|open|stat)|can't open|operation not permitted/i;
const PATH = /(?<![\w./:-])(\/[\w.@+-]+){2,}/g;

/**
 * Suggests the config keys that would allow what a command failed to do. `hiddenFile` maps a path in the output to the
 * user's real file, or to undefined if the sandbox allows that file.
 */
export function explainRefusals(output: string, hiddenFile: (path: string) => string | undefined): string[] {
  const missed = output
    .split('\n')
    .filter((line) => NO_FILE.test(line))
    .flatMap((line) => line.match(PATH) ?? [])
    .flatMap((path) => hiddenFile(path) ?? [])
    .filter(existsSync);
  const [sockets, files] = [true, false].map((isSocket) =>
    [...new Set(missed)].filter((path) => statSync(path).isSocket() === isSocket),
  );
  const hints = [
    files?.length && `The sandbox hides ${shortList(files)}. To allow reading, add the path to fix.sandbox.read.`,
    sockets?.length &&
      `The sandbox hides the socket ${shortList(sockets)}. If that server has only disposable data, add the socket to fix.sandbox.read.`,
    NO_WRITE.test(output) &&
      'The sandbox allows writes only inside the copy, and not through links. Copy those files in the set-up, or add a path to fix.sandbox.write.',
    NO_CONNECTION.test(output) &&
      "The sandbox allows connections only to the servers that fix.sandbox.connect lists, such as 'localhost:5432'.",
  ];
  return hints.filter((hint) => typeof hint === 'string');
}
