import { NO_PROFILE, SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import { sharedColumn } from '../numeric/rows.js';

/**
 * The latent group of each examinee on each item, looked up once for each profile that somebody was given. A group is
 * known by its place in a table of item × group × slot. Those with no profile are in a group after the item's last.
 */
export interface Membership {
  /** By examinee: where their row of `places` starts. */
  rows: Int32Array;
  /** A column an item. */
  places: Int32Array;
  /** Where each item's part of the table starts; then the table's size. */
  starts: Int32Array;
}

export function membershipOf(items: readonly FittedItem[], profiles: Int32Array, attributes: number): Membership {
  const known = new Int32Array(1 << attributes);
  const rows = new Int32Array(sharedColumn(profiles.length, 4));
  const given = [NO_PROFILE];
  for (let i = 0; i < profiles.length; i++)
    if (profiles[i] !== NO_PROFILE) rows[i] = known[profiles[i]] ||= (given.push(profiles[i]) - 1) * items.length;

  const starts = new Int32Array(items.length + 1);
  const places = new Int32Array(sharedColumn(given.length * items.length, 4));
  items.forEach((item, j) => {
    const { length } = item.groups;
    starts[j + 1] = starts[j] + (length + 1) * SLOTS;
    given.forEach(
      (profile, row) => (places[row * items.length + j] = starts[j] + (row ? item.groupOf(profile) : length) * SLOTS),
    );
  });
  return { rows, places, starts };
}
