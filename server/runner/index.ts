// The library's second entry, `qmc/node`: what needs files or worker threads.
export { loadResponses, type LoadOptions } from './responses.js';
export { loadTest } from './test-file.js';
export { workerThreads } from './threads.js';
