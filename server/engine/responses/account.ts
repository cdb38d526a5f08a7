/** What was made of one response file: every column and every value that was not used, and each decision taken. */
export interface Account {
  path: string;
  /** SHA-256 of the file's bytes, in hex. Absent when rows were passed in memory. */
  hash?: string;
  sheet?: string;
  occasion?: string;
  layout: 'wide' | 'long' | 'fixed-width';
  students: number;
  blanks: number;
  /** Every column of the file, in order. `note` says how it was matched, or why it was not used. */
  columns: {
    header: string;
    role: 'item' | 'id' | 'name' | 'group' | 'form' | 'attempt' | 'key' | 'unused';
    item?: string;
    note?: string;
  }[];
  /** Values that were read as blanks, such as a missing code or a double mark. */
  values: { value: string; count: number; reason: string }[];
  /** Rows that are not students, or not the attempt that counts. `rows` lists the first few. */
  skipped: { reason: string; count: number; rows: number[] }[];
  /** How the file was read, in sentences. */
  decisions: string[];
  /** What the user should hear of even without opening the account. */
  notices: string[];
}
