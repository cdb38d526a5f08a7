import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { InputError } from '../engine/errors.js';
import { oneThread, type Kernel, type Session, type Threads } from '../engine/numeric/threads.js';

export type Order =
  | { session: number; kernel: string; setup: unknown }
  | { session: number; tasks: readonly unknown[]; claims: Int32Array }
  | { session: number; close: true };
export type Reply = { session: number; index: number; output?: unknown; error?: unknown };

export interface Role {
  signals: Int32Array;
  /** Absent for the watcher. The `lifeline` is never used: it closes when the worker dies, and the watcher hears that. */
  work?: { port: MessagePort; lifeline: MessagePort; worker: number };
}
/**
 * Places in `signals`: a count that rises at every reply or death; the number of workers that died at work; and from
 * `BUSY` on, whether each worker is at work.
 */
export const [NEWS, DEATHS, BUSY] = [0, 1, 2];

/** A watcher is one more thread to start, so only work that has lasted this many milliseconds gets one. */
const PATIENCE = 2_000;

/**
 * The calling thread works too, and each thread claims its next task from a shared counter. So nobody waits for a
 * worker to start, and the engine stays synchronous. Workers start with the first session.
 */
export function workerThreads(count = availableParallelism()): Threads {
  if (count <= 1) return oneThread;
  const signals = new Int32Array(new SharedArrayBuffer(4 * (BUSY + count)));
  const unwatched: MessagePort[] = [];
  let ports: MessagePort[] | undefined;
  let sessions = 0;

  function startWorker(worker: number): MessagePort {
    const [orders, life] = [new MessageChannel(), new MessageChannel()];
    start({ signals, work: { port: orders.port2, lifeline: life.port2, worker } }, [orders.port2, life.port2]);
    unwatched.push(life.port1);
    return orders.port1;
  }

  // A thread that works or waits hears no events, so only another can tell it that the reply will never come.
  function checkWorkers(since: number): void {
    if (Atomics.load(signals, DEATHS))
      throw new InputError('A worker thread stopped, most likely for lack of memory. Try again with --threads 1.');
    if (!unwatched.length || performance.now() - since < PATIENCE) return;
    const lifelines = unwatched.splice(0);
    // As a message, since a port that is closed already says so before a script could listen.
    start({ signals }).postMessage(lifelines, lifelines);
  }

  const wake = (): MessagePort[] => (ports ??= Array.from({ length: count - 1 }, (_, worker) => startWorker(worker)));

  function open<Setup, Task, Output>(kernel: Kernel<Setup, Task, Output>, setup: Setup): Session<Task, Output> {
    const workers = wake();
    const session = sessions++;
    const tell = (order: Order): void => workers.forEach((port) => port.postMessage(order));
    tell({ session, kernel: kernel.name, setup });
    const run = kernel.create(setup);

    function map(tasks: readonly Task[], done?: (output: Output, index: number) => void): Output[] {
      const outputs: Output[] = [];
      const claims = new Int32Array(new SharedArrayBuffer(4));
      const since = performance.now();
      let pending = tasks.length;
      const keep = (output: Output, index: number): void => {
        outputs[index] = output;
        pending--;
        done?.(output, index);
      };
      if (tasks.length > 1) tell({ session, tasks, claims });
      try {
        while (pending) {
          const heard = Atomics.load(signals, NEWS);
          for (const reply of received(workers)) {
            if (reply.session !== session) continue;
            if (reply.error) throw reply.error;
            keep(reply.output as Output, reply.index);
          }
          if (pending) checkWorkers(since);
          const index = Atomics.add(claims, 0, 1);
          if (index < tasks.length) keep(run(tasks[index]), index);
          else if (pending) Atomics.wait(signals, NEWS, heard, PATIENCE);
        }
      } finally {
        Atomics.store(claims, 0, tasks.length);
      }
      return outputs;
    }
    return { map, close: () => tell({ session, close: true }) };
  }
  return { count, wake, open };
}

function start(role: Role, ports: MessagePort[] = []): Worker {
  const worker = new Worker(new URL('./worker.mjs', import.meta.url), { workerData: role, transferList: ports });
  // A death matters only if it loses a task, and `checkWorkers` reports that.
  worker.on('error', () => {}).unref();
  return worker;
}

function* received(ports: MessagePort[]): Generator<Reply> {
  for (const port of ports)
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) yield next.message as Reply;
}
