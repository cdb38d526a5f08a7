import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { oneThread, type Kernel, type Session, type Threads } from '../engine/numeric/threads.js';

export type Order =
  | { session: number; kernel: string; setup: unknown }
  | { session: number; tasks: readonly unknown[]; claims: Int32Array }
  | { session: number; close: true };
export type Reply = { session: number; index: number; output?: unknown; error?: unknown };

/**
 * The calling thread works too, and each thread claims its next task from a shared counter. So nobody waits for a
 * worker to start, and the engine stays synchronous. Workers start with the first session.
 */
export function workerThreads(count = availableParallelism()): Threads {
  if (count <= 1) return oneThread;
  const replies = new Int32Array(new SharedArrayBuffer(4));
  let ports: MessagePort[] | undefined;
  let sessions = 0;

  function startWorker(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    new Worker(new URL('./worker.mjs', import.meta.url), {
      workerData: { port: port2, replies },
      transferList: [port2],
    }).unref();
    return port1;
  }

  function open<Setup, Task, Output>(kernel: Kernel<Setup, Task, Output>, setup: Setup): Session<Task, Output> {
    const workers = (ports ??= Array.from({ length: count - 1 }, startWorker));
    const session = sessions++;
    const tell = (order: Order): void => workers.forEach((port) => port.postMessage(order));
    tell({ session, kernel: kernel.name, setup });
    const run = kernel.create(setup);

    function map(tasks: readonly Task[], done?: (output: Output, index: number) => void): Output[] {
      const outputs: Output[] = [];
      const claims = new Int32Array(new SharedArrayBuffer(4));
      let pending = tasks.length;
      const keep = (output: Output, index: number): void => {
        outputs[index] = output;
        pending--;
        done?.(output, index);
      };
      if (tasks.length > 1) tell({ session, tasks, claims });
      try {
        while (pending) {
          const heard = Atomics.load(replies, 0);
          for (const reply of received(workers)) {
            if (reply.session !== session) continue;
            if (reply.error) throw reply.error;
            keep(reply.output as Output, reply.index);
          }
          const index = Atomics.add(claims, 0, 1);
          if (index < tasks.length) keep(run(tasks[index]), index);
          else if (pending) Atomics.wait(replies, 0, heard);
        }
      } finally {
        Atomics.store(claims, 0, tasks.length);
      }
      return outputs;
    }
    return { map, close: () => tell({ session, close: true }) };
  }
  return { count, open };
}

function* received(ports: MessagePort[]): Generator<Reply> {
  for (const port of ports)
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) yield next.message as Reply;
}
