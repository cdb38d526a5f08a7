import { NO_PROFILE } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';

/** The latent group of each examinee on each item, looked up once for each profile that somebody was given. */
export interface Membership {
  /** By examinee: where their row of `groups` starts. */
  rows: Int32Array;
  /** A column an item. Those with no profile are in a group after the item's last. */
  groups: Uint16Array;
}

export function membershipOf(items: readonly FittedItem[], profiles: Int32Array, attributes: number): Membership {
  const starts = new Int32Array(1 << attributes);
  const rows = new Int32Array(profiles.length);
  const given = [NO_PROFILE];
  for (let i = 0; i < profiles.length; i++)
    if (profiles[i] !== NO_PROFILE) rows[i] = starts[profiles[i]] ||= (given.push(profiles[i]) - 1) * items.length;

  const groups = new Uint16Array(given.length * items.length);
  items.forEach((item, j) =>
    given.forEach(
      (profile, row) => (groups[row * items.length + j] = row ? item.groupOf(profile) : item.groups.length),
    ),
  );
  return { rows, groups };
}

/** Where each item's table starts when it has `size` numbers for each group, the extra one included; then the total. */
export function tableStarts(items: readonly FittedItem[], size: number): Int32Array {
  const starts = new Int32Array(items.length + 1);
  items.forEach(({ groups }, j) => (starts[j + 1] = starts[j] + (groups.length + 1) * size));
  return starts;
}
