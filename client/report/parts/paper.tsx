import { createContext, render, type ComponentChild } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** True in what is drawn for the printer, where nothing scrolls or unfolds. */
export const PaperContext = createContext(false);

/**
 * Draws pages for the printer only while it prints, so that a thousand sheets cost nothing on screen.
 * `pages` gets the job given to the returned function, or none when the browser's own Print was used.
 */
export function usePaper<Job>(pages: (job?: Job) => ComponentChild): (job: Job) => void {
  const latest = useRef<{ pages: typeof pages; job?: Job }>({ pages });
  latest.current.pages = pages;
  useLayoutEffect(() => {
    const paper = document.body.appendChild(document.createElement('div'));
    paper.id = 'paper';
    const listening = new AbortController();
    const draw = (): void =>
      render(<PaperContext.Provider value>{latest.current.pages(latest.current.job)}</PaperContext.Provider>, paper);
    const clear = (): void => {
      latest.current.job = undefined;
      render(null, paper);
    };
    addEventListener('beforeprint', draw, { signal: listening.signal });
    addEventListener('afterprint', clear, { signal: listening.signal });
    return () => {
      listening.abort();
      paper.remove();
    };
  }, []);
  return (job) => {
    latest.current.job = job;
    print();
  };
}
