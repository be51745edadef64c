import { connect } from '../../../src/github/client.ts';
import { TIMING } from '../../../src/github/retry.ts';

/** The runner's client in this process, with short pauses. It reads no variable, so it can reach only `standIn`. */
export async function connectTo(standIn, { as, signal = new AbortController().signal, timing, ...settings } = {}) {
  const { GITHUB_API_URL: apiUrl, GITHUB_TOKEN: token } = as ? standIn.envAs(as) : standIn.env;
  const [owner, repo] = standIn.name.split('/');
  const said: string[] = [];
  const github = await connect(
    { apiUrl, token, owner, repo, ...settings },
    { signal, say: (text) => said.push(text), timing: { ...TIMING, outagePauseMs: 1, limitPauseMs: 5, ...timing } },
  );
  return Object.assign(github, { said });
}
