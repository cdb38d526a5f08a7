import { oneThread, type Context, type Kernel } from './threads.js';

export type Span = [from: number, to: number];

/** In simple steps: a task takes a few milliseconds, and a job must be worth a worker's start. */
const WORK_PER_TASK = 2e6;
const WORK_FOR_THREADS = 2e7;

/** Runs a kernel over spans of rows that cost `work` each, and gives its outputs in order. */
export function overRows<Setup, Output>(
  kernel: Kernel<Setup, Span, Output>,
  setup: Setup,
  { rows, work, message }: { rows: number; work: number; message: string },
  { threads, progress }: Context,
): Output[] {
  const size = Math.ceil(WORK_PER_TASK / work);
  const spans: Span[] = [];
  for (let from = 0; from < rows; from += size) spans.push([from, Math.min(rows, from + size)]);
  const session = (rows * work > WORK_FOR_THREADS ? threads : oneThread).open(kernel, setup);
  let done = 0;
  try {
    return session.map(spans, () => progress({ message, fraction: ++done / spans.length }));
  } finally {
    session.close();
  }
}

/** Room for a column that any thread may fill. */
export const sharedColumn = (rows: number, bytes: number): SharedArrayBuffer => new SharedArrayBuffer(rows * bytes);
