/** An `openDriver` whose attempts end at once, with what `play` gives for each. */
export function fakeDriver(play) {
  const nothing = async () => {};
  return (_kind, context) => ({
    open: () => ({ run: async (attempt) => play(attempt, context), [Symbol.asyncDispose]: nothing }),
    restoreBrowser: async () => 'Restarted.',
    [Symbol.asyncDispose]: nothing,
  });
}
