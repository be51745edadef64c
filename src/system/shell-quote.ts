/** A word as a POSIX shell needs it, for a command that a person will copy. */
export function shellQuote(word: string): string {
  return /^[\w/.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
