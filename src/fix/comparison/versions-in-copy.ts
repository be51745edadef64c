// The two versions of a comparison under `fix`. A tree runs in the fix's one copy, which is switched for each turn. So
// an app with a fixed port can be compared too, and both trees get the same set-up, data and sandbox.
import { baseAppAt, type RunningApp, versionsOf } from '../../compare/open-versions.ts';
import type { Side, Versions } from '../../compare/version.ts';
import { holdsTestData } from '../../config/test-data.ts';
import { createRecovery, type Recovery } from '../../recovery/recovery.ts';
import { ArtifactStore } from '../../state/artifacts.ts';
import type { FixContext } from '../context.ts';

/** Git trees or commits. The base may also be an app that is running already. */
export interface Sides {
  base: string | { url: string };
  head: string;
}

/** One version could not be set up, started or reached. */
export class VersionIsDown extends Error {
  constructor(
    readonly side: Side,
    detail: string,
  ) {
    super(detail);
  }
}

export function versionsInCopy(context: FixContext, { base, head }: Sides, stack: AsyncDisposableStack): Versions {
  const { run, app: copy, browserPools } = context;
  let active: { side: Side; recovery: Recovery } | undefined;

  async function switchTo(side: Side, tree: string): Promise<Recovery> {
    if (active?.side === side) return active.recovery;
    active = undefined;
    const setupFailure = await copy.switchTo(tree);
    if (setupFailure) throw new VersionIsDown(side, setupFailure);
    const { recovery, failure } = await copy.start();
    if (failure) throw new VersionIsDown(side, failure);
    // The new server may know none of this version's sessions.
    versions[side].context.sessions.noteDataReset();
    active = { side, recovery };
    return recovery;
  }

  function inCopy(side: Side, tree: string): RunningApp & { activate(): Promise<void> } {
    const started = (): Promise<Recovery> => switchTo(side, tree);
    const mayReset = copy.config.resetData && holdsTestData(copy.config);
    const recovery: Recovery = {
      checkPort: async (signal) => (await started()).checkPort(signal),
      probeApp: async (signal) => (await started()).probeApp(signal),
      statusOf: async (url, signal) => (await started()).statusOf(url, signal),
      restoreApp: async (options, signal) => (await started()).restoreApp(options, signal),
      ownsServer: () => active?.recovery.ownsServer() ?? false,
      resetData: mayReset ? async (signal) => (await started()).resetData?.(signal) : undefined,
    };
    return { app: copy.app, copy, recovery, activate: async () => void (await started()) };
  }

  function atAddress(url: string): RunningApp & { activate(): Promise<void> } {
    const app = baseAppAt(run, url);
    const recovery = stack.use(createRecovery(run.config, app));
    const activate = async (): Promise<void> => {
      const { isUp } = await recovery.restoreApp({ force: false }, run.signal);
      if (!isUp) throw new VersionIsDown('base', 'Start it again.');
    };
    return { app, recovery, activate };
  }

  const apps = {
    base: typeof base === 'string' ? inCopy('base', base) : atAddress(base.url),
    head: inCopy('head', head),
  };
  const versions = versionsOf(run, apps, { browserPools, artifacts: new ArtifactStore(copy.state) });
  for (const side of ['base', 'head'] as const) versions[side].activate = apps[side].activate;
  return versions;
}
