export function define(): void {
  throw new Error('This command is not built yet.');
}
