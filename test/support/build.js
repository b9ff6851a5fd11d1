// Worker threads, the command and the service all run from dist/. No test may meet an older build than the source.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');
const changedAt = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isNewerThanBuild(folder) {
  const builtAt = changedAt('dist/cli/main.js');
  return readdirSync(join(ROOT, folder), { recursive: true }).some((name) => changedAt(join(folder, name)) > builtAt);
}

export function setup() {
  const run = (...args) => execFileSync('npx', args, { cwd: ROOT, stdio: 'inherit' });
  if (isNewerThanBuild('prisma/schema')) run('prisma', 'generate');
  if (!['src', 'skills'].some(isNewerThanBuild)) return;
  run('tsc');
  execFileSync(process.execPath, ['dist/rules/build.js'], { cwd: ROOT, stdio: 'inherit' });
  run('rolldown', '-c');
}
