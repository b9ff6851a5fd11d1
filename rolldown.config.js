// Loading 500 modules one by one took longer than a repeated review. After tsc, this replaces the two files from
// which a process or a thread starts with bundles. The modules beside them stay, for the tests and the other threads.
import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };

/** The packages that every review loads. They stay dependencies, so an install holds their licences. */
const BUNDLED = [
  '@exodus/bytes',
  'commander',
  'diff',
  'fastest-levenshtein',
  'ignore',
  'jsonc-parser',
  'lru-cache',
  'markdown-it',
  'p-limit',
  'yaml',
  'zod',
];

const external = Object.keys(manifest.dependencies)
  .filter((name) => !BUNDLED.includes(name))
  .map((name) => new RegExp(`^${name}(/|$)`));

/** Each of these is one chunk with all that it imports, so a review opens three files and `--help` stays quick. */
const groups = [
  { name: 'start', test: /src.(?:cli.output|package)\.ts$/ },
  { name: 'engine', test: /src.cli.commands.review\.ts$/ },
];

export default defineConfig(
  Object.entries({ command: 'cli/main', parser: 'code/parse/worker' }).map(([prefix, entry]) => ({
    input: { [entry]: `src/${entry}.ts` },
    platform: 'node',
    external,
    // The CommonJS build of jsonc-parser hides its imports from a bundler.
    resolve: { mainFields: ['module', 'main'] },
    logLevel: 'warn',
    // Chunks lie directly in dist, since `packagePath` looks one folder up.
    output: {
      dir: 'dist',
      chunkFileNames: `${prefix}-[name].js`,
      codeSplitting: { groups },
      comments: { jsdoc: false, annotation: false },
    },
  })),
);
