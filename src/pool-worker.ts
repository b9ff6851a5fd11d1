// Runs in a worker thread, for `readAside`.
import { pathToFileURL } from 'node:url';

interface Call {
  file: string;
  name: string;
  args: unknown[];
}

export default async function call({ file, name, args }: Call): Promise<unknown> {
  const exported = (await import(pathToFileURL(file).href)) as Record<string, (...given: unknown[]) => unknown>;
  const reader = exported[name];
  if (!reader) throw new Error(`${file} does not export ${name}`);
  return reader(...args);
}
