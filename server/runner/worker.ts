import { on } from 'node:events';
import { workerData, type MessagePort } from 'node:worker_threads';
import { KERNELS } from '../engine/analysis/kernels.js';
import type { Order, Reply } from './threads.js';

const { port, replies } = workerData as { port: MessagePort; replies: Int32Array };
const sessions = new Map<number, (task: never) => unknown>();

function reply(message: Reply): void {
  port.postMessage(message);
  Atomics.add(replies, 0, 1);
  Atomics.notify(replies, 0);
}

for await (const [order] of on(port, 'message') as AsyncIterable<[Order]>) {
  const { session } = order;
  try {
    if ('close' in order) sessions.delete(session);
    else if ('kernel' in order) sessions.set(session, (await KERNELS[order.kernel]()).create(order.setup as never));
    else {
      const run = sessions.get(session);
      for (let index; run && (index = Atomics.add(order.claims, 0, 1)) < order.tasks.length;)
        reply({ session, index, output: run(order.tasks[index] as never) });
    }
  } catch (error) {
    reply({ session, index: -1, error });
  }
}
