import { useEffect, useState } from 'preact/hooks';

/** As in frame.css. */
const WIDEST_PAGE = 72;
const GUTTERS = 3;

const measure = (): number =>
  Math.min(WIDEST_PAGE, Math.floor(innerWidth / parseFloat(getComputedStyle(document.body).fontSize)) - GUTTERS);

/** How many ems wide the page is. A report often has only half of the editor. */
export function useRoom(): number {
  const [room, setRoom] = useState(measure);
  useEffect(() => {
    const resized = (): void => setRoom(measure());
    addEventListener('resize', resized);
    return () => removeEventListener('resize', resized);
  }, []);
  return room;
}
