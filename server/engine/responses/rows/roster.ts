import type { Job } from '../job.js';
import type { Layout } from '../layout/layout.js';
import { IdList } from './id-list.js';
import { Screen, textIn, type RowKind } from './screen.js';
import { detached } from '../table.js';
import { Tokens } from './tokens.js';

/** An entry for each sitting of the test, and for each row that gives the file's own key. */
export class Roster {
  readonly screen: Screen;
  /** Empty where the row has none. */
  readonly ids = new IdList();
  readonly names: string[] = [];
  readonly groups: string[] = [];
  readonly moments: string[] = [];
  readonly addresses: string[] = [];
  readonly versions = new Tokens();
  readonly keys = new Set<number>();
  readonly hollow = new Set<number>();
  /** The entries before which rows were skipped, and how far each stands from its row's number. */
  private readonly jumps: number[] = [];
  private readonly offsets: number[] = [];
  private offset = 0;
  private readonly groupNames = new Map<string, string>();

  constructor(
    job: Job,
    private readonly layout: Layout,
  ) {
    this.screen = new Screen(job, layout);
  }

  get size(): number {
    return this.ids.length;
  }

  add(row: readonly string[], line: number, kind: RowKind, id = this.screen.idOf(row)): number {
    const { name, group, order, version, address } = this.layout.roles;
    const entry = this.ids.push(id);
    if (line - entry !== this.offset) {
      this.jumps.push(entry);
      this.offsets.push((this.offset = line - entry));
    }
    if (kind !== 'student') (kind === 'key' ? this.keys : this.hollow).add(entry);
    if (name.length) this.names.push(detached(textIn(row, name)));
    if (group !== undefined) this.groups.push(this.groupName(row[group]));
    if (order !== undefined) this.moments.push(detached(row[order]));
    if (order !== undefined && address !== undefined) this.addresses.push(detached(row[address]));
    if (version !== undefined) {
      this.versions.reserve(entry + 1);
      this.versions.cells[entry] = this.versions.tokenOf(row[version], line);
    }
    return entry;
  }

  lineOf(entry: number): number {
    let [low, high] = [0, this.jumps.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.jumps[middle] > entry) high = middle;
      else low = middle;
    }
    return entry + this.offsets[low];
  }

  /** One string for a whole group. */
  private groupName(cell: string): string {
    let name = this.groupNames.get(cell);
    if (name === undefined) this.groupNames.set(detached(cell), (name = detached(cell.trim().normalize('NFC'))));
    return name;
  }
}
