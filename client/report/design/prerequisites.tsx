import type { JSX } from 'preact';
import type { Attribute } from '../../../server/engine/qmatrix/test.js';
import { series } from '../words.js';
import { holds } from './grid-item.js';

const [ROW, STEP, RADIUS] = [30, 30, 5];

/** Each attribute after its prerequisites, and as soon after them as can be. */
function learningOrder(parents: number[][]): number[] {
  const order = new Set<number>();
  function visit(k: number): void {
    order.add(k);
    parents.forEach((needed, child) => {
      if (!order.has(child) && needed.includes(k) && needed.every((parent) => order.has(parent))) visit(child);
    });
  }
  parents.forEach((needed, k) => needed.length || visit(k));
  // What is left waits on a cycle, which the editor reports.
  return [...new Set([...order, ...parents.keys()])];
}

/** A row an attribute, each to the right of every line that passes it, so that no line runs through a name. */
export function Prerequisites({ attributes }: { attributes: Attribute[] }): JSX.Element {
  const parents = attributes.map(({ requires }) => [...attributes.keys()].filter((k) => holds(requires, k)));
  const order = learningOrder(parents);
  const at: { x: number; y: number }[] = [];
  order.forEach((k, row) => {
    const passing = order
      .slice(0, row)
      .filter((above) => order.slice(row).some((below) => parents[below].includes(above)));
    at[k] = { x: Math.max(RADIUS + 2, ...passing.map((above) => at[above].x + STEP)), y: (row + 0.5) * ROW };
  });
  const arrow = (from: number, to: number): string =>
    `M${at[from].x} ${at[from].y + RADIUS}V${at[to].y - 8}q0 8 8 8H${at[to].x - RADIUS - 2}m-5 -4l5 4l-5 4`;

  return (
    <div class="graph">
      <svg aria-hidden="true" width="100%" height={order.length * ROW}>
        {order.map((k) => (
          <g key={k}>
            {parents[k].map((parent) => at[parent].y < at[k].y && <path key={parent} d={arrow(parent, k)} />)}
            <circle cx={at[k].x} cy={at[k].y} r={RADIUS} />
          </g>
        ))}
      </svg>
      <ul>
        {order.map((k) => (
          <li key={k} style={{ paddingLeft: `${at[k].x + 12}px`, lineHeight: `${ROW}px` }}>
            <bdi class="name">{attributes[k].name}</bdi>
            {parents[k].length > 0 && (
              <span class="muted"> after {series(parents[k].map((parent) => attributes[parent].name))}</span>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
