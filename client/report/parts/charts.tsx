import { scaleLinear, type ScaleLinear } from 'd3-scale';
import type { JSX } from 'preact';
import { decimal } from '../words.js';
import { along, Whisker } from './bars.js';
import { Table } from './layout.js';

export interface Point {
  x: number;
  y: number;
  /** Half the length of an error bar. */
  error?: number;
}

export interface Series {
  name: string;
  line: Point[];
  /** Marked with the series' own shape, so that colour is never the only sign. */
  marks?: Point[];
}

interface LineChartProps {
  label: string;
  series: Series[];
  xTitle: string;
  yTitle?: string;
  /** Names for x = 0, 1, 2…; without them the axis is numeric. */
  xNames?: string[];
  yDomain?: [number, number];
  yFormat?: string;
  height?: number;
}

const WIDTH = 440;
const SHAPES = [
  'M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
  'M-3-3h6v6h-6z',
  'M0-4.5l4 7.5h-8z',
  'M0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z',
  'M0 4.5l4-7.5h-8z',
  'M-4.5 0l7.5 4v-8z',
  'M4.5 0l-7.5 4v-8z',
];
const colour = (index: number): { color: string } => ({ color: `var(--series-${(index % 6) + 1})` });

function scaleOver(values: number[]): ScaleLinear<number, number> {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), least);
  const room = least === most ? Math.abs(least) / 10 || 1 : 0;
  return scaleLinear([least - room, most + room], [0, 1]).nice(4);
}

export function LineChart({
  label,
  series,
  xTitle,
  yTitle,
  xNames,
  yDomain,
  yFormat,
  height = 240,
}: LineChartProps): JSX.Element {
  const points = series.flatMap(({ line, marks = [] }) => [...line, ...marks]);
  const [left, right, top, bottom] = [48, WIDTH - 14, yTitle ? 26 : 8, height - 38];
  const x = scaleLinear(xNames ? [-0.4, xNames.length - 0.6] : [0, Math.max(1, ...points.map((point) => point.x))], [
    left,
    right,
  ]);
  const y = scaleOver(yDomain ?? points.flatMap(({ y, error = 0 }) => [y - error, y + error])).range([bottom, top]);
  const every = Math.ceil((xNames?.length ?? 0) / 16);
  const xTicks =
    xNames?.map((name, at) => [at, name] as const).filter(([at]) => at % every === 0) ??
    x.ticks(4).map((at) => [at, decimal(at, 0)] as const);
  return (
    <svg class="chart" viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label={label}>
      <text y={12}>{yTitle}</text>
      {y.ticks(4).map((at) => (
        <g transform={`translate(0 ${y(at)})`}>
          <line class="rule" x1={left} x2={right} />
          <text x={left - 6} dy="0.32em" text-anchor="end">
            {y.tickFormat(4, yFormat)(at)}
          </text>
        </g>
      ))}
      {xTicks.map(([at, name]) => (
        <text x={x(at)} y={bottom + 16} text-anchor="middle">
          {name}
        </text>
      ))}
      <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
        {xTitle}
      </text>
      {series.map(({ line, marks }, index) => (
        <g style={colour(index)}>
          <polyline
            class={marks ? undefined : 'thin'}
            points={line.map((at) => `${x(at.x).toFixed(1)},${y(at.y).toFixed(1)}`).join(' ')}
          />
          {marks?.map(({ x: across, y: up, error }) => (
            <>
              {!!error && <line x1={x(across)} x2={x(across)} y1={y(up - error)} y2={y(up + error)} />}
              <path d={SHAPES[index % SHAPES.length]} transform={`translate(${x(across)} ${y(up)})`} />
            </>
          ))}
        </g>
      ))}
    </svg>
  );
}

export const SeriesLegend = ({ names, marks = true }: { names: string[]; marks?: boolean }): JSX.Element => (
  <ul class="legend">
    {names.map((name, index) => (
      <li>
        <svg class="swatch" viewBox="-11 -6 22 12" style={colour(index)} aria-hidden="true">
          <line x1={-11} x2={11} />
          {marks && <path d={SHAPES[index % SHAPES.length]} />}
        </svg>
        <bdi>{name}</bdi>
      </li>
    ))}
  </ul>
);

export interface Estimate {
  name: string;
  estimate: number;
  interval?: [number, number];
  note?: string;
}

/** Estimates and their intervals on one axis. */
export function IntervalPlot({ title, rows }: { title: string; rows: Estimate[] }): JSX.Element {
  const scale = scaleOver([0, ...rows.flatMap(({ estimate, interval }) => interval ?? estimate)]);
  const axis = (
    <span class="axis">
      {scale.ticks(4).map((at) => (
        <span style={{ left: along(scale(at)) }}>{scale.tickFormat(4)(at)}</span>
      ))}
    </span>
  );
  return (
    <Table
      label={title}
      rows={rows}
      first={30}
      fields={[
        { title, cell: ({ name }) => <bdi>{name}</bdi> },
        {
          title: axis,
          class: 'plot',
          cell: ({ estimate, interval: [from, to] = [estimate, estimate] }) => (
            <Whisker at={scale(estimate)} from={scale(from)} to={scale(to)} />
          ),
        },
        { title: 'Estimate', class: 'number', cell: ({ estimate }) => decimal(estimate) },
        {
          title: '95% interval',
          class: 'number',
          cell: ({ interval }) => interval?.map((end) => decimal(end)).join(' to ') ?? 'none',
        },
        rows.some(({ note }) => note) && { title: 'Note', cell: ({ note }) => note },
      ]}
    />
  );
}
