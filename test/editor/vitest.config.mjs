import { PATIENCE } from './harness/workbench.mjs';

export default {
  test: {
    include: ['test/editor/*.test.ts'],
    // One worker, kept from file to file, so that the editor starts once.
    maxWorkers: 1,
    isolate: false,
    testTimeout: 4 * PATIENCE,
    hookTimeout: 4 * PATIENCE,
    expect: { poll: { timeout: PATIENCE, interval: 100 } },
    reporters: ['verbose'],
  },
};
