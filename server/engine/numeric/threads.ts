/** Work that any thread can do. Its name finds it again in a worker: list it in `analysis/kernels.ts`. */
export interface Kernel<Setup, Task, Output> {
  name: string;
  /** Runs once on each thread. The function it returns must depend on the setup and its task alone. */
  create(setup: Setup): (task: Task) => Output;
}

export interface Session<Task, Output> {
  /** Outputs in the order of the tasks, whichever thread made them. `done` hears of each as it arrives. */
  map(tasks: readonly Task[], done?: (output: Output, index: number) => void): Output[];
  close(): void;
}

/** Setups, tasks and outputs cross threads as structured clones; large arrays belong in shared memory. */
export interface Threads {
  readonly count: number;
  /** Starts them ahead of the first session. */
  wake?(): void;
  open<Setup, Task, Output>(kernel: Kernel<Setup, Task, Output>, setup: Setup): Session<Task, Output>;
}

export const oneThread: Threads = {
  count: 1,
  open(kernel, setup) {
    const run = kernel.create(setup);
    return {
      map: (tasks, done) =>
        tasks.map((task, index) => {
          const output = run(task);
          done?.(output, index);
          return output;
        }),
      close() {},
    };
  },
};

export interface Progress {
  /** For people: "Reading responses", "Iteration 12". */
  message: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

/** What the caller lends to a long computation. Neither part ever changes a result. */
export interface Context {
  threads: Threads;
  /** Cheap: call it freely. */
  progress: (progress: Progress) => void;
}

export const quietly: Context = { threads: oneThread, progress() {} };
