export default {
  test: { include: ['test/**/*.test.{ts,tsx}'], exclude: ['test/editor/**'], testTimeout: 120_000 },
};
