import type { AgentStep, Artifacts } from '../../results/events.ts';
import type { View } from '../view.ts';
import { type Child, fill, h } from './dom.ts';

/** A screenshot, the page's console and network, and claude's steps: whichever there are. */
export function evidenceOf({ screenshot, evidence, transcript }: Artifacts = {}, route: string, view: View): Child {
  if (view.live?.isEarlier) return undefined;
  return [
    evidence && [h('h3', {}, 'Console and network'), textFile(evidence, view, (text) => h('pre', {}, text.trim()))],
    transcript && [h('h3', {}, "Claude's steps"), textFile(transcript, view, steps)],
    screenshot && [h('h3', {}, 'Screenshot'), picture(view.files[screenshot] ?? linkTo(screenshot), route)],
  ];
}

function picture(src: string, route: string): HTMLElement {
  const image = h('img', { src, alt: `The page ${route} when it failed` });
  const zoom = h('button.shot', { title: 'Enlarge', onclick: () => zoom.classList.toggle('large') }, image);
  image.onerror = () =>
    zoom.replaceWith(h('p.muted', {}, "It did not fit into this file. It is in the state folder's artifacts."));
  return zoom;
}

function textFile(path: string, { files, live }: View, draw: (text: string) => Child): Child {
  const text = files[path];
  if (text !== undefined) return draw(text);
  const place = h('div', {}, h('a', { href: linkTo(path) }, path));
  if (live) {
    fetch(linkTo(path))
      .then(async (response) => response.ok && fill(place, draw(await response.text())))
      .catch(() => {});
  }
  return place;
}

function steps(transcript: string): HTMLElement {
  const all: AgentStep[] = transcript
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return h(
    'ol.steps',
    {},
    all.map(({ kind, text }) => h('li', {}, h('span.muted', {}, kind), h('code', {}, text))),
  );
}

function linkTo(path: string): string {
  return `artifacts/${encodeURIComponent(path.replace('artifacts/', ''))}`;
}
