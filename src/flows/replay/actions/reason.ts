/** Extracts a short reason, such as "it is not enabled", from the call log in Playwright's error message. */
export function reasonIn(message: string): string {
  const [first = ''] = message.split('\n');
  const cover = [...message.matchAll(/- (<.{1,120}?>).* intercepts pointer events/g)].at(-1)?.[1];
  const state = [...message.matchAll(/- element is (not \w+|outside of the viewport)/g)].at(-1)?.[1];
  if (cover) return `it is covered by ${cover}`;
  if (state) return `it is ${state}`;
  if (message.includes('did not find some options')) return 'it has no such option';
  return first.replace(/^(\w+\.)?\w+: (Error: )?/, '').replace(/\.$/, '');
}
