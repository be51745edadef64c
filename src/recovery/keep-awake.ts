import type { Children } from '../system/children.ts';

const STAY_AWAKE_ON_WINDOWS = `$power = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern int SetThreadExecutionState(int flags);'
$power::SetThreadExecutionState(0x80000001)`;

/** The system command that keeps the machine awake for as long as process `pid` is running. */
export function keepAwakeCommand(platform: string = process.platform, pid: number = process.pid): string[] {
  if (platform === 'darwin') return ['caffeinate', '-i', '-s', '-w', `${pid}`];
  if (platform === 'win32')
    return ['powershell', '-NoProfile', '-Command', `${STAY_AWAKE_ON_WINDOWS}; Wait-Process -Id ${pid}`];
  return [
    'systemd-inhibit',
    '--what=sleep:idle',
    '--who=claude-runner',
    '--why=A sweep is running',
    'tail',
    `--pid=${pid}`,
    '-f',
    '/dev/null',
  ];
}

export async function keepAwake(
  children: Children,
  note: (text: string) => void,
): Promise<AsyncDisposable | undefined> {
  const [file = '', ...args] = keepAwakeCommand();
  if (!Bun.which(file)) return void note(`${file} is not installed, so nothing keeps the machine awake.`);

  const child = await children.spawn(file, args, {});
  child.stdout.resume();
  child.stderr.resume();
  child.exited.then(({ code }) => code && note(`${file} could not keep the machine awake.`));
  return child;
}
