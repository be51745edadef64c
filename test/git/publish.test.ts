import { describe, expect, test } from 'bun:test';
import { checkCanSign, commitTree } from '../../src/git/commits.ts';
import { countUnpushed, push } from '../../src/git/push.ts';
import { Worktree } from '../../src/git/worktree.ts';
import { withGit } from '../rig/git.ts';
import { Project } from '../rig/project.ts';

describe.skipIf(!Bun.which('ssh-keygen'))('with commit.gpgsign', () => {
  test('a commit is signed, and a key that cannot sign is found out at the start', async () => {
    await using project = withGit(new Project());
    const settings = { 'commit.gpgsign': 'yes', 'gpg.format': 'ssh', 'user.signingkey': project.path('.tmp/key') };
    for (const setting of Object.entries(settings)) project.git('config', ...setting);

    await expect(checkCanSign(project.dir)).rejects.toThrow('no commit can be signed');

    Bun.spawnSync(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', project.path('.tmp/key')]);
    await checkCanSign(project.dir);
    const commit = await commitTree(project.dir, { tree: 'HEAD^{tree}', parent: 'HEAD', message: 'Fix it' });
    expect(project.git('cat-file', 'commit', commit)).toContain('BEGIN SSH SIGNATURE');
  });
});

describe.skipIf(!Bun.which('git-lfs'))('with Git LFS', () => {
  test('a copy has the content, and a push brings that of a changed file', async () => {
    await using project = withGit(new Project());
    project.git('init', '--bare', project.path('.tmp/hub.git'));
    project.git('remote', 'add', 'origin', `file://${project.path('.tmp/hub.git')}`);
    project.git('lfs', 'install', '--local');
    project.git('lfs', 'track', '*.svg');
    const parent = project.commit('Add a logo', { 'logo.svg': 'old' });
    expect(await countUnpushed(project.dir, 'origin', parent)).toBe(2);
    project.git('push', 'origin', 'main');
    expect(await countUnpushed(project.dir, 'origin', parent)).toBe(0);
    const worktree = await Worktree.create(project.dir, project.path('.tmp/copy'), parent);
    expect(project.read('.tmp/copy/logo.svg')).toBe('old');
    project.write('.tmp/copy/logo.svg', 'new');
    const commit = await commitTree(project.dir, { tree: await worktree.snapshot(), parent, message: 'Redraw it' });

    await push(project.dir, 'origin', commit, 'fixed', {});

    const [, id] = /sha256:(\w+)/.exec(project.git('show', `${commit}:logo.svg`));
    expect(project.read(`.tmp/hub.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`)).toBe('new');
  });
});
