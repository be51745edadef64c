// Loads attachments, which are either embedded in the HTML page or linked from the state folder.
import { useContext, useEffect, useState } from 'preact/hooks';
import { ViewContext } from './live.ts';

/** The `src` of an image. */
export function useSource(path: string): string {
  return useContext(ViewContext).files[path] ?? linkTo(path);
}

/** An attachment's text. Undefined while the dashboard is loading it, or if it was not embedded in the report. */
export function useText(path: string): string | undefined {
  const { files, live } = useContext(ViewContext);
  const [fetched, setFetched] = useState<string>();
  const isLive = live !== undefined;
  useEffect(() => {
    if (isLive)
      fetch(linkTo(path)).then(
        async (response) => response.ok && setFetched(await response.text()),
        () => {},
      );
  }, [path, isLive]);
  return (files[path] ?? fetched)?.trim();
}

export function linkTo(path: string): string {
  return `artifacts/${encodeURIComponent(path.replace('artifacts/', ''))}`;
}
