import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { targetName } from '../../results/labels.ts';
import { plural } from '../../system/text.ts';
import type { GalleryEntry, Standing } from '../gallery.ts';
import { galleryOf } from '../gallery.ts';
import { useSource } from './files.ts';
import { ViewContext } from './live.ts';
import type { SummaryProps } from './parts.tsx';
import { Badge, Paged, Section } from './parts.tsx';
import { jobName, RouteDetails } from './route-details.tsx';
import { jobsOf } from './route-filters.ts';

const TONES: Record<Standing, string> = { failed: 'bad', warning: 'warn', skipped: 'warn', passed: 'good' };

/** A grid with a thumbnail of every job. Hidden for earlier sweeps, whose thumbnails are deleted. */
export function Gallery({ summary }: SummaryProps): VNode | null {
  const { files, live } = useContext(ViewContext);
  const entries = useMemo(() => galleryOf(summary), [summary]);
  const [chosen, setChosen] = useState<GalleryEntry>();
  if (live?.isEarlier || !entries.some(({ thumbnail }) => thumbnail)) return null;

  const linked = live ? 0 : entries.filter(({ thumbnail }) => thumbnail && !files[thumbnail]).length;
  return (
    <Section title="Gallery" count={entries.length}>
      {linked > 0 && (
        <p class="muted">
          This file leaves out {plural(linked, 'thumbnail')}. They load only if this file is in the state folder, beside{' '}
          <code>artifacts/</code>.
        </p>
      )}
      <Paged items={entries} size={20} class="gallery">
        {(entry) => <Card key={keyOf(entry)} entry={entry} summary={summary} onOpen={() => setChosen(entry)} />}
      </Paged>
      {chosen && <RouteDialog entry={chosen} summary={summary} onClose={() => setChosen(undefined)} />}
    </Section>
  );
}

function Card({ entry, summary, onOpen }: SummaryProps & { entry: GalleryEntry; onOpen(): void }): VNode {
  const { job, standing, thumbnail } = entry;
  const route = job.subject.name;
  const jobs = jobsOf(route, summary);
  return (
    <button type="button" class={`page ${TONES[standing]}`} aria-haspopup="dialog" onClick={onOpen}>
      {thumbnail ? <Thumbnail key={thumbnail} path={thumbnail} /> : <span class="thumbnail">No picture</span>}
      <span class="caption">
        <code title={route}>{route}</code>
        {standing !== 'passed' && <Badge tone={TONES[standing]}>{standing}</Badge>}
        {jobs.length > 1 && <span class="muted small">{jobName(job, jobs)}</span>}
      </span>
    </button>
  );
}

function Thumbnail({ path }: { path: string }): VNode {
  const source = useSource(path);
  const [isMissing, setMissing] = useState(false);
  if (isMissing) return <span class="thumbnail">Not in this file</span>;
  return <img class="thumbnail" src={source} alt="" loading="lazy" onError={() => setMissing(true)} />;
}

/** Shows a route's details in a modal dialog, so that the user keeps their scroll position in the gallery. */
function RouteDialog({ entry, summary, onClose }: SummaryProps & { entry: GalleryEntry; onClose(): void }): VNode {
  const { kind, name } = entry.job.subject;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog class="sheet" ref={dialog} closedby="any" aria-label={`The ${kind} ${name}`} onClose={onClose}>
      <div class="sheet-title">
        <h2>{name}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <RouteDetails route={name} summary={summary} first={entry.job} />
    </dialog>
  );
}

function keyOf({ job }: GalleryEntry): string {
  return `${job.subject.name} ${job.section} ${targetName(job)}`;
}
