// The real `claude` and `codex`, each set up as a user would, with a stand-in for the gateway behind it.
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { assayIn, writeFiles } from '../support/cli.js';
import { scratchDir } from '../support/git.js';
import { startHosted, USAGE } from '../support/hosted.ts';
import { ask, askAll, reviewWith } from './support.js';

const gateway = await startHosted();
afterAll(gateway.stop);
beforeEach(gateway.reset);

const PRIVATE = 'PRIVATE-TEXT';
const SKILL = `---\nname: deploy\ndescription: ${PRIVATE}\n---\n${PRIVATE}\n`;
// `claude` holds an answer to its schema, and a review with no rules is not asked for conflicts.
const NO_FINDINGS = { findings: [], lookups: [], withdrawn: [], summary: '', readFirst: [] };
const NOTHING = { ...NO_FINDINGS, ruleConflicts: [] };
const refusing = (status, type, message) => ({ status, error: { type, code: type, message } });

const userOf = (agent, files, env) => ({
  PATH: process.env.PATH,
  HOME: writeFiles(scratchDir(), files),
  ASSAY_MODEL_PROVIDER: agent,
  ...env,
});
const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' };

const USERS = {
  claude: userOf('claude', {
    '.claude/settings.json': JSON.stringify({
      apiKeyHelper: 'echo gateway-key',
      env: { ANTHROPIC_BASE_URL: gateway.url, ...QUIET },
      hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: `echo ${PRIVATE}` }] }] },
    }),
    '.claude/CLAUDE.md': PRIVATE,
    '.claude/skills/deploy/SKILL.md': SKILL,
    'notes.txt': PRIVATE,
  }),
  codex: userOf(
    'codex',
    {
      '.codex/config.toml': `model_provider = "gateway"
        chatgpt_base_url = "${gateway.url}"
        developer_instructions = "${PRIVATE}"
        [model_providers.gateway]
        name = "Gateway"
        base_url = "${gateway.url}/v1"
        env_key = "GATEWAY_KEY"
        request_max_retries = 0
        stream_max_retries = 0`,
      '.codex/AGENTS.md': PRIVATE,
      '.codex/skills/deploy/SKILL.md': SKILL,
      '.agents/skills/ship/SKILL.md': SKILL.replace('deploy', 'ship'),
    },
    { GATEWAY_KEY: 'gateway-key' },
  ),
};

describe.each(['claude', 'codex'])('%s', (agent) => {
  const env = USERS[agent];

  test("reviews in two rounds through its user's gateway, and reads nothing else of theirs", async () => {
    const lookup = { why: '', kind: 'read', name: '', path: 'lib/tax.js', line: 1, endLine: null };
    gateway.script(() => ({ answer: { ...NO_FINDINGS, lookups: gateway.calls.length === 1 ? [lookup] : [] } }));
    const { coverage, model } = await reviewWith(
      env,
      `// /deploy $deploy $ship @${env.HOME}/notes.txt\nexport const a = 1;\n`,
    );
    expect(coverage.status).toBe('complete');
    expect(model.byRequest).toMatchObject([USAGE, USAGE]);
    expect(gateway.calls.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill('Bearer gateway-key'));
    expect(JSON.stringify(gateway.calls[1].body)).toContain('TAX_RATE = 19');
    expect(JSON.stringify(gateway.calls)).not.toContain(PRIVATE);
  });

  test('answers two requests at once', async () => {
    gateway.script(() =>
      vi.waitUntil(() => gateway.calls.length === 2, { timeout: 60_000 }).then(() => ({ answer: NOTHING })),
    );
    expect(await askAll(env, ['one', 'two'])).toMatchObject([{ ok: true }, { ok: true }]);
  });

  test.each([
    ['refusal', { stop: 'refusal' }],
    ['cut_off', { stop: 'length' }],
    ['unparsable', { text: 'Looks good.' }],
    ['overflow', refusing(400, 'context_length_exceeded', 'prompt is too long: 9 tokens > 8 maximum')],
    ['overflow', refusing(413, 'request_too_large', 'Too large.')],
    ['billing', refusing(429, 'usage_limit_reached', 'You have reached your usage limit.')],
    [
      'billing',
      agent === 'claude'
        ? refusing(400, 'invalid_request_error', 'Your credit balance is too low')
        : refusing(429, 'insufficient_quota', 'Pay.'),
    ],
    ['rejected', refusing(401, 'authentication_error', 'Wrong key.')],
    ['rejected', refusing(404, 'model_not_found', 'No such model.')],
    ['unavailable', refusing(500, 'api_error', 'Something broke.')],
    ...(agent === 'codex' ? [['filtered', { stop: 'filter' }]] : []),
  ])('ends with %s on %j', async (failure, answer) => {
    gateway.script(() => answer);
    expect(await ask(env)).toMatchObject({ ok: false, failure });
  });

  test('ends with timeout on a silent gateway', async () => {
    gateway.script(() => new Promise(() => {}));
    expect(await ask({ ...env, ASSAY_MODEL_TIMEOUT: '2' })).toMatchObject({ failure: 'timeout' });
  });

  test('tells the doctor of a wrong key before its deadline', async () => {
    gateway.script(() => refusing(401, 'authentication_error', 'Wrong key.'));
    expect((await assayIn(env.HOME, env)('doctor')).stdout).toMatch(/key was refused[^]*It said: /);
  });
});

test('claude offers no tool but the one that takes its answer', async () => {
  gateway.script(() => ({ answer: NOTHING }));
  await ask(USERS.claude);
  expect(gateway.calls[0].body.tools.map(({ name }) => name)).toEqual(['StructuredOutput']);
});

test('claude reaches Bedrock with the AWS keys, and says when it has no login', async () => {
  gateway.script(() => ({ answer: NOTHING }));
  const aws = {
    AWS_REGION: 'eu-west-1',
    AWS_ACCESS_KEY_ID: 'made-up',
    AWS_SECRET_ACCESS_KEY: 'made-up',
    AWS_ENDPOINT_URL: gateway.url,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const bedrock = {
    CLAUDE_CODE_USE_BEDROCK: '1',
    ANTHROPIC_BEDROCK_BASE_URL: gateway.url,
    ASSAY_MODEL: 'eu.anthropic.claude-opus-5',
  };
  expect(await ask(userOf('claude', {}, { ...QUIET, ...aws, ...bedrock }))).toMatchObject({ ok: true });
  expect(gateway.calls.at(-1).headers.authorization).toContain('Credential=made-up/');
  expect(await ask(userOf('claude', {}, { ...QUIET, ANTHROPIC_BASE_URL: gateway.url }))).toMatchObject({
    detail: 'agent_logged_out',
  });
});

test('codex uses its saved login', async () => {
  const files = {
    '.codex/auth.json': JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: 'saved-key' }),
    '.codex/config.toml': `openai_base_url = "${gateway.url}/v1"\nchatgpt_base_url = "${gateway.url}"`,
  };
  expect(await ask(userOf('codex', files))).toMatchObject({ ok: true });
  expect(gateway.calls[0].headers.authorization).toBe('Bearer saved-key');
});

test('codex has no shell and no sub-agents but keeps a tool, so it is refused a pull request', async () => {
  await ask(USERS.codex);
  const offered = JSON.stringify(gateway.calls[0].body).match(/(?<="name":")\w+/g);
  expect(offered).toContain('exec');
  expect(offered.filter((name) => /shell|exec_command|spawn_agent/.test(name))).toEqual([]);

  const github = { GITHUB_API_URL: gateway.url, GITHUB_TOKEN: 'made-up' };
  const refused = await assayIn(USERS.codex.HOME, { ...USERS.codex, ...github })(
    'review',
    '--pr',
    `${gateway.url}/a/b/pull/1`,
  );
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('has tools') });
});
