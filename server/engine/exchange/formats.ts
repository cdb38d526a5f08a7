export type ExportFormat = 'html' | 'responses' | 'gdina' | 'cdm' | 'gift' | 'moodle' | 'qti';

export interface FormatInfo {
  label: string;
  detail: string;
  extension: string;
  /** The ending of a second file, written beside the first. */
  companion?: string;
}

export const EXPORT_FORMATS: Record<ExportFormat, FormatInfo> = {
  html: {
    label: 'Printable test',
    detail: 'Every form of the test, and the key in a file of its own',
    extension: 'html',
    companion: 'key.html',
  },
  responses: { label: 'Responses', detail: 'A plain CSV of ids and option labels', extension: 'csv' },
  gdina: {
    label: 'GDINA (R)',
    detail: 'The Q-matrix of coded options, and the responses as numbers',
    extension: 'csv',
    companion: 'responses.csv',
  },
  cdm: {
    label: 'CDM (R)',
    detail: 'The Q-matrix of all options, and the responses as numbers',
    extension: 'csv',
    companion: 'responses.csv',
  },
  gift: { label: 'GIFT', detail: 'A question bank as plain text, for Moodle', extension: 'gift' },
  moodle: { label: 'Moodle XML', detail: 'A question bank with its figures', extension: 'xml' },
  qti: { label: 'QTI 2.1', detail: 'A package for learning platforms', extension: 'zip' },
};

export const withoutExtension = (path: string): string => path.replace(/\.[^./\\]+$/, '');

/** Where the second file of an export to `path` goes, if the format has one. */
export function companionPath(path: string, format: ExportFormat): string | undefined {
  const { companion } = EXPORT_FORMATS[format];
  return companion && `${withoutExtension(path)}.${companion}`;
}
