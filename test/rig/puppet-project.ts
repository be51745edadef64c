import { serveApp } from './app.ts';
import { audits, startPuppet } from './claude/puppet.ts';
import { readTask } from './claude/task.ts';
import { Project } from './project.ts';

/** A project whose claude is a puppet. `play` gets each spawn, its route, and how often that route was tried before. */
export async function puppetProject(config, play = (spawn) => audits(spawn), puppetOptions = {}) {
  await using stack = new AsyncDisposableStack();
  const app = stack.use(serveApp());
  const project = new Project();
  const tried: string[] = [];
  const handler = (spawn) => {
    const route = new URL(readTask(spawn.prompt).url).pathname;
    const before = tried.filter((one) => one === route).length;
    tried.push(route);
    return play(spawn, route, before);
  };
  const puppet = stack.use(await startPuppet(project.path('.puppet'), handler, puppetOptions));
  // The project goes first, so that it sees what the runner left and not what the puppet's end took along.
  const endProject = project[Symbol.asyncDispose].bind(project);
  stack.defer(endProject);

  const configure = project.configure.bind(project);
  project.configure = (given) =>
    configure({ appUrl: app.url, ...given, claude: { command: puppet.command, ...given.claude } });
  project.configure(config);
  const owned = stack.move();
  return Object.assign(project, { app, puppet, tried, [Symbol.asyncDispose]: () => owned.disposeAsync() });
}
