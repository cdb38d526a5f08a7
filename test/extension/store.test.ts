import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ResultStore } from '../../client/extension/results/store.js';
import { folderWith } from '../support.js';

const REQUEST = { command: 'fit' as const, source: 'file:///a.qmc', args: [], label: 'mc-npc' };

async function write({ path }) {
  writeFileSync(path, '{"format":1}');
  return REQUEST;
}

test('a result is found again with its request, until it is discarded', async () => {
  const store = new ResultStore(folderWith());
  const { id } = await store.create(write);
  const found = (await store.find(id))!;
  expect(found.request).toEqual(REQUEST);
  const reading = found.read();
  await found.discard();
  expect(new TextDecoder().decode(await reading)).toBe('{"format":1}');
  expect(await store.find(id)).toBeUndefined();
});

test('a run that fails leaves nothing', async () => {
  const store = new ResultStore(folderWith());
  const failing = store.create((files) => write(files).then(() => Promise.reject(new Error('Stopped'))));
  await expect(failing).rejects.toThrow('Stopped');
  expect(readdirSync(store.root)).toEqual([]);
});

test('a sweep takes what has not been used since a time, and spares what was restored', async () => {
  const store = new ResultStore(folderWith());
  const [abandoned, restored] = [await store.create(write), await store.create(write)];
  for (const { folder } of [abandoned, restored]) utimesSync(folder, 1000, 1000);
  await store.find(restored.id);
  await store.sweep(Date.now() - 3_600_000);
  expect(readdirSync(store.root)).toEqual([restored.id]);
});
