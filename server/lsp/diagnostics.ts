import {
  DiagnosticSeverity,
  DiagnosticTag,
  type Connection,
  type Diagnostic as Published,
} from 'vscode-languageserver';
import { designOf } from '../engine/language/design.js';
import type { Diagnostic } from '../engine/language/diagnose.js';
import { followBitOrder, type BitOrder } from '../engine/language/rules/bits-shifted.js';
import { CompletenessTask } from './completeness.js';
import { LinkedFiles } from './linked-files.js';
import type { OpenTest } from './open-test.js';
import { STATUS, type Status } from './protocol.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

// Editors show no more than this, and every one is sent again at each keystroke.
const MOST_PUBLISHED = 1000;

export function published(test: OpenTest, diagnostic: Diagnostic): Published {
  const { code, severity, message } = diagnostic;
  const { docs } = test.options;
  return {
    range: test.range(diagnostic),
    severity: SEVERITIES[severity],
    source: 'qmc',
    code,
    codeDescription: docs === undefined ? undefined : { href: `${docs}#${code}` },
    tags: code === 'unused-attribute' ? [DiagnosticTag.Unnecessary] : undefined,
    message,
  };
}

/** Publishes one document's diagnostics: the cheap ones at once, and again when something slower comes in. */
export class Publisher {
  readonly files: LinkedFiles;
  private readonly completeness = new CompletenessTask(() => this.soon());
  private bitOrder: BitOrder | undefined;
  private pending: NodeJS.Immediate | undefined;

  constructor(
    private readonly connection: Connection,
    readonly test: OpenTest,
    cli: string,
  ) {
    this.files = new LinkedFiles(test, cli, () => this.soon());
  }

  changed(): void {
    this.files.update();
    this.soon();
  }

  dispose(): void {
    clearImmediate(this.pending);
    this.completeness.dispose();
    this.files.dispose();
  }

  /** Changes that arrive together are analysed once. */
  private soon(): void {
    clearImmediate(this.pending);
    this.pending = setImmediate(() => (this.pending = setImmediate(() => this.publish())));
  }

  private publish(): void {
    const { test, completeness, connection } = this;
    const { analysis, document } = test;
    const { uri, version } = document;
    completeness.update(analysis);
    const { verdict, settled } = completeness;
    this.bitOrder = followBitOrder(this.bitOrder, analysis);
    const all = test.diagnose({ verdict, inspections: this.files.inspections, bitOrder: this.bitOrder });
    const shown = all.toSorted((a, b) => SEVERITIES[a.severity] - SEVERITIES[b.severity]).slice(0, MOST_PUBLISHED);
    void connection.sendDiagnostics({
      uri,
      version,
      diagnostics: shown.map((diagnostic) => published(test, diagnostic)),
    });

    const status: Status = { uri, version, errors: all.filter(({ severity }) => severity === 'error').length };
    const { items, cyclic } = designOf(analysis);
    if (verdict && settled && items.length && !cyclic && analysis.attributes.length === analysis.names.attribute.size)
      [status.profiles, status.distinct] = [verdict.options.profiles.length, verdict.options.distinct];
    void connection.sendNotification(STATUS, status);
  }
}
