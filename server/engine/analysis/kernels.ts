import type { Kernel } from '../numeric/threads.js';

/** Everything that a worker thread can be asked to run, loaded only when it is asked. */
export const KERNELS: Record<string, () => Promise<Kernel<never, never, unknown>>> = {
  mcmc: async () => (await import('../estimation/mcmc/kernel.js')).mcmcKernel,
  nearest: async () => (await import('../estimation/nearest.js')).nearestKernel,
  'person-fit': async () => (await import('../evaluation/person-fit.js')).personFitKernel,
  tally: async () => (await import('../evaluation/tally.js')).tallyKernel,
  study: async () => (await import('../study/replication.js')).studyKernel,
  'e-step': async () => (await import('../estimation/e-step/kernel.js')).eStepKernel,
};
