import { on } from 'node:events';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { KERNELS } from '../engine/analysis/kernels.js';
import { BUSY, DEATHS, NEWS, type Order, type Reply, type Role } from './threads.js';

const role = workerData as Role;

function wake(): void {
  Atomics.add(role.signals, NEWS, 1);
  Atomics.notify(role.signals, NEWS);
}

function watch(lifeline: MessagePort, worker: number): void {
  // A port hears of its closing only while it listens for messages.
  lifeline
    .on('message', () => {})
    .on('close', () => {
      Atomics.add(role.signals, DEATHS, Atomics.load(role.signals, BUSY + worker));
      wake();
    });
}

async function serve(port: MessagePort, worker: number): Promise<void> {
  const sessions = new Map<number, (task: never) => unknown>();
  function reply(message: Reply): void {
    port.postMessage(message);
    wake();
  }
  for await (const [order] of on(port, 'message') as AsyncIterable<[Order]>) {
    const { session } = order;
    try {
      if ('close' in order) sessions.delete(session);
      else if ('kernel' in order) sessions.set(session, (await KERNELS[order.kernel]()).create(order.setup as never));
      else {
        Atomics.store(role.signals, BUSY + worker, 1);
        const run = sessions.get(session);
        for (let index; run && (index = Atomics.add(order.claims, 0, 1)) < order.tasks.length;)
          reply({ session, index, output: run(order.tasks[index] as never) });
      }
    } catch (error) {
      reply({ session, index: -1, error });
    }
    Atomics.store(role.signals, BUSY + worker, 0);
  }
}

if (role.work) await serve(role.work.port, role.work.worker);
else parentPort!.once('message', (lifelines: MessagePort[]) => lifelines.forEach(watch));
