// Turns the selectors that `review` and `context` share into the engine's inputs.
import { basename } from 'node:path';
import { startParser } from '../../code/parse/batches.ts';
import { type Facts, NO_FACTS } from '../../context/types.ts';
import { UserError } from '../../errors.ts';
import type { Pins } from '../../git/change.ts';
import { Checkout } from '../../git/checkout.ts';
import { unstagedFilteredFiles } from '../../git/filters.ts';
import type { Repository } from '../../git/repository.ts';
import { openView, requireObjects, snapshot } from '../../git/view.ts';
import type { Language } from '../../report/schema.ts';
import type { MaterialInputs } from '../../review/material.ts';
import { loadRules, type Rules } from '../../rules/load.ts';
import { cleanText } from '../../rules/yaml.ts';
import { dayOf, shortSha } from '../../text/text.ts';
import { readNamedFile } from '../../files.ts';
import { sharedRulesFor } from './shared-rules.ts';
import { LocalState } from './state.ts';

export interface Selectors {
  repo: string;
  base?: string;
  head?: string;
  commit?: string | true;
  staged?: true;
  workingTree?: true;
  pr?: string;
  localRules?: true;
  language?: Language;
  depth?: 'standard' | 'thorough';
  plan?: string;
  junit?: string;
}

/** A pinned change, wherever it came from. */
export interface Subject {
  name: string;
  repoUrl: string | null;
  state: LocalState;
  repo: Repository;
  pins: Pins;
  rules: Rules;
  facts: Facts;
  /** Files in the work tree that may have changed, and that a filter keeps out of the change. */
  withheld?: string[];
}

interface Sides {
  name: string;
  head: string;
  baseTip: string;
  rulesCommit?: string;
}

async function oneCommit(checkout: Checkout, ref: string): Promise<Sides> {
  const head = await checkout.commitOf(ref);
  const parent = await checkout.findCommit(`${head}^`);
  if (!parent) throw new UserError(`${shortSha(head)} is the first commit, so there is nothing to compare it with.`);
  return { name: `commit ${shortSha(head)}`, head, baseTip: parent };
}

async function branch(checkout: Checkout, view: Repository, selectors: Selectors): Promise<Sides> {
  const uncommitted = selectors.staged ? 'staged' : selectors.workingTree && 'working tree';
  const headRef = selectors.head ?? 'HEAD';
  if (headRef === 'HEAD' && !(await checkout.findCommit(headRef)))
    throw new UserError('This branch has no commit yet, so there is nothing to compare with.');
  const [tip, baseRef, current] = await Promise.all([
    checkout.commitOf(headRef),
    selectors.base ?? checkout.defaultBase(),
    headRef === 'HEAD' ? checkout.currentBranch() : null,
  ]);
  const headName = current ?? (headRef === 'HEAD' ? shortSha(tip) : headRef);
  const head = uncommitted ? await snapshot(view, checkout, uncommitted, tip) : tip;
  if (uncommitted && !selectors.base) {
    const rulesCommit = baseRef ? await checkout.commitOf(baseRef) : tip;
    return { name: `${uncommitted} on ${headName}`, head, baseTip: tip, rulesCommit };
  }
  if (!baseRef) throw new UserError('No default branch was found; name the branch to merge into with --base.');
  return {
    name: `${headName} into ${baseRef.replace(/\/HEAD$/, '')}`,
    head,
    baseTip: await checkout.commitOf(baseRef),
  };
}

async function withCheckout<Result>(
  selectors: Selectors,
  work: (subject: Subject) => Promise<Result>,
): Promise<Result> {
  const checkout = await Checkout.open(selectors.repo);
  if (checkout.isShallow) {
    throw new UserError('This is a shallow clone, and a review reads history; run "git fetch --unshallow" first.');
  }
  const state = await LocalState.open(checkout.commonDir);
  const repo = await openView(state.gitDir, [checkout]);
  try {
    await state.sweep();
    const { commit, localRules } = selectors;
    const { name, head, baseTip, ...sides } = await (commit
      ? oneCommit(checkout, commit === true ? 'HEAD' : commit)
      : branch(checkout, repo, selectors));
    const base = await repo.mergeBase(baseTip, head);
    if (!base) throw new UserError(`The two sides of "${name}" share no history; choose another --base.`);
    const rulesCommit = localRules
      ? await snapshot(repo, checkout, 'working tree', null)
      : (sides.rulesCommit ?? baseTip);
    await requireObjects(repo, checkout, [head, baseTip, rulesCommit]);
    return await work({
      name,
      repoUrl: null,
      state,
      repo,
      pins: { head, base, baseTip },
      rules: await loadRules(repo, rulesCommit, await sharedRulesFor(checkout)),
      facts: localRules ? { ...NO_FACTS, rulesOnTrial: true } : NO_FACTS,
      withheld: selectors.workingTree && (await unstagedFilteredFiles(checkout, repo)),
    });
  } finally {
    repo.close();
  }
}

async function readPlanFile(path: string): Promise<Facts['plan']> {
  const text = cleanText(await readNamedFile(path)).trim();
  if (!text) throw new UserError(`--plan: ${path} is empty.`);
  if (text.includes('\0')) throw new UserError(`--plan: ${path} is not text; save it as Markdown or plain text.`);
  return { path: basename(path), text };
}

async function withFurtherEvidence(facts: Facts, { plan, junit }: Selectors): Promise<Facts> {
  const failure = junit && (await (await import('./junit.ts')).readJunit(junit));
  const ci = facts.ci ?? { runs: [], required: [], failures: [], error: null };
  return {
    ...facts,
    plan: plan ? await readPlanFile(plan) : facts.plan,
    ci: failure
      ? { ...ci, runs: [...ci.runs, { name: failure.check, state: 'failure' }], failures: [...ci.failures, failure] }
      : facts.ci,
  };
}

export async function inputsOf(subject: Subject, selectors: Selectors): Promise<MaterialInputs> {
  const { repo, pins, rules } = subject;
  const facts = await withFurtherEvidence(subject.facts, selectors);
  const overrides = { language: selectors.language, depth: selectors.depth };
  return { repo, pins, rules, facts, overrides, today: dayOf() };
}

export async function withSubject<Result>(
  selectors: Selectors,
  work: (subject: Subject, inputs: MaterialInputs) => Promise<Result>,
): Promise<Result> {
  // It starts on another core while git is asked what changed.
  startParser();
  const run = async (subject: Subject) => work(subject, await inputsOf(subject, selectors));
  if (!selectors.pr) return withCheckout(selectors, run);
  if (selectors.localRules) throw new UserError('--local-rules needs a checkout, and cannot be used with --pr.');
  const { openPull, withPullRequest } = await import('./pull-request.ts');
  return withPullRequest(await openPull(selectors.pr), run);
}
