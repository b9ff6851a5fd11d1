// A person's own repository. Assay only asks it questions; all work happens in a view that borrows its objects.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { UserError } from '../errors.ts';
import { hasCode } from '../files.ts';

const DEFAULT_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk', 'develop'];

/** Git exports these to a hook. They hold only for the folder in which the hook starts. */
const UNPLACED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_COMMON_DIR: undefined, GIT_INDEX_FILE: undefined };

/** Runs with the person's settings, since those say which files are ignored, but never starts a program they name. */
async function ask(dir: string, args: string[], env: NodeJS.ProcessEnv, input = ''): Promise<string> {
  const all = ['-C', dir, '-c', 'core.fsmonitor=false', '--no-optional-locks', ...args];
  const running = promisify(execFile)('git', all, {
    maxBuffer: Infinity,
    env: { ...process.env, ...UNPLACED, ...env },
  });
  // Git may exit before it reads its input; its exit code tells whether that was a failure.
  running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout;
}

interface Location {
  /** The top of the work tree; for a bare repository, the repository. */
  root: string;
  /** In a linked worktree, that worktree's own. */
  gitDir: string;
  commonDir: string;
  objectFormat: string;
  isShallow: boolean;
  hasWorkTree: boolean;
}

async function locate(dir: string, env: NodeJS.ProcessEnv): Promise<Location> {
  const questions = ['--git-dir', '--git-common-dir', '--show-object-format', '--is-shallow-repository'];
  const args = ['rev-parse', '--path-format=absolute', ...questions, '--is-inside-work-tree', '--show-cdup'];
  const answers = await ask(dir, args, env).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) throw new UserError('git is not installed; Assay needs git 2.39 or later.');
    const isForeign = error instanceof Error && error.message.includes('dubious ownership');
    if (isForeign) throw new UserError(`${resolve(dir)} belongs to another user; add it to git's safe.directory.`);
    throw new UserError(`${resolve(dir)} is not a git repository; run this inside one, or give --repo.`);
  });
  const [gitDir = '', commonDir = '', objectFormat = '', shallow, inside, up = ''] = answers.split('\n');
  const hasWorkTree = inside === 'true';
  const root = hasWorkTree ? resolve(await realpath(dir), up) : commonDir;
  return { root, gitDir, commonDir, objectFormat, isShallow: shallow === 'true', hasWorkTree };
}

/** The repository around `dir`. The environment counts where it names a work tree too, or where there is no other. */
async function find(dir: string): Promise<Location> {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  const around = () => locate(dir, {});
  if (!GIT_DIR || dir !== '.') return around();
  const named = () => locate(dir, { GIT_DIR, GIT_WORK_TREE });
  return GIT_WORK_TREE && GIT_WORK_TREE !== '.' ? named().catch(around) : around().catch(named);
}

/** During `git commit -a`, a hook is given the index that is about to be committed. */
async function indexOf({ root, gitDir }: Location): Promise<string> {
  const own = join(gitDir, 'index');
  const named = resolve(root, process.env.GIT_INDEX_FILE || own);
  const folder = await realpath(dirname(named)).catch(() => null);
  const isOfAnother = folder === null || (folder !== gitDir && existsSync(join(folder, 'HEAD')));
  return isOfAnother ? own : named;
}

export class Checkout {
  #settings: Promise<Map<string, string>> | undefined;

  private constructor(
    readonly root: string,
    readonly gitDir: string,
    readonly commonDir: string,
    readonly indexFile: string,
    readonly objectFormat: string,
    readonly isShallow: boolean,
    readonly hasWorkTree: boolean,
  ) {}

  static async open(dir: string): Promise<Checkout> {
    const location = await find(dir);
    const { root, gitDir, commonDir, objectFormat, isShallow, hasWorkTree } = location;
    return new Checkout(root, gitDir, commonDir, await indexOf(location), objectFormat, isShallow, hasWorkTree);
  }

  ask(args: string[], input?: string): Promise<string> {
    const workTree = this.hasWorkTree ? this.root : undefined;
    return ask(
      this.root,
      args,
      { GIT_DIR: this.gitDir, GIT_WORK_TREE: workTree, GIT_INDEX_FILE: this.indexFile },
      input,
    );
  }

  /** Null when git has no answer. */
  async #answer(args: string[]): Promise<string | null> {
    return (await this.ask(args).catch(() => '')).trim() || null;
  }

  findCommit(ref: string): Promise<string | null> {
    return this.#answer(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  }

  async commitOf(ref: string): Promise<string> {
    const sha = await this.findCommit(ref);
    if (!sha) throw new UserError(`"${ref}" is not a branch, tag or commit of this repository.`);
    return sha;
  }

  /** Null on a detached head. */
  currentBranch(): Promise<string | null> {
    return this.#answer(['symbolic-ref', '--quiet', '--short', 'HEAD']);
  }

  async defaultBase(): Promise<string | null> {
    for (const name of DEFAULT_BASES) if (await this.findCommit(name)) return name;
    return null;
  }

  /** Read once. Git lists keys in lower case but for their middle part, and the last value of a key counts. */
  #allSettings(): Promise<Map<string, string>> {
    return (this.#settings ??= this.#answer(['config', '--list', '-z']).then((listed) => {
      const entries = [...(listed ?? '').matchAll(/([^\n\0]+)\n?([^\0]*)\0/g)];
      return new Map(entries.map(([, key = '', value = '']) => [key, value]));
    }));
  }

  async setting(name: string): Promise<string | null> {
    return (await this.#allSettings()).get(name.toLowerCase()) || null;
  }

  /** The remote from which a partial clone fetches what it lacks; null for a whole clone. */
  async promisorRemote(): Promise<string | null> {
    for (const [key, value] of await this.#allSettings()) {
      const remote = /^remote\.(.+)\.promisor$/.exec(key)?.[1];
      if (remote && value === 'true') return remote;
    }
    return this.setting('extensions.partialClone');
  }

  /** Tracked files, except those outside a sparse checkout, and new files that are not ignored. */
  async workTreeFiles(): Promise<string[]> {
    const rows = (await this.ask(['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'])).split('\0');
    // A path that ends in a slash is another repository.
    return rows.filter((row) => row && !row.startsWith('S') && !row.endsWith('/')).map((row) => row.slice(2));
  }
}
