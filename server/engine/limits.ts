/** Past one of these the answer is a quick refusal that names it. */
export const LIMITS = {
  testBytes: 10_000_000,
  items: 5_000,
  options: 26,
  attributes: 20,
  profiles: 65_536,
  cells: 200_000_000,
} as const;
