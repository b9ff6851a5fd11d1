import { UserError } from '../../errors.ts';
import { DEFAULT_TOKEN_CAPS, reviewMeter } from '../../model/meter.ts';
import { userTurn } from '../../model/turns.ts';
import type { FailureDetail, Model, ModelFailure } from '../../model/types.ts';
import { en } from '../../render/messages/en.ts';
import { plainLine } from '../../render/plain.ts';
import { AnswerWithConflicts } from '../../review/judge/answer.ts';
import { redact } from '../../text/secrets.ts';

const MESSAGE_LENGTH = 600;
const SECRET_VARIABLE = /KEY|TOKEN|SECRET/;
const SHORTEST_SECRET = 8;

/** A detail's mend comes before its failure's. */
const MENDS: Partial<Record<ModelFailure | FailureDetail, string>> = {
  key_refused: "Check OPENAI_API_KEY, or the provider's own key or login.",
  unknown_model: 'Check ASSAY_MODEL and OPENAI_BASE_URL.',
  effort_not_honoured: 'Unset ASSAY_MODEL_EFFORT, or choose one that the model has.',
  no_native_ollama: 'Point OPENAI_BASE_URL at Ollama itself, or at a proxy that passes /api/chat on.',
  unreachable: 'Check OPENAI_BASE_URL, any proxy, and that the server is up.',
  agent_missing: 'Install it, or add it to the PATH.',
  agent_logged_out: 'Log in to it as this user.',
  agent_too_old: 'Update it.',
  billing: "Add credit to the key's account, or raise its spending limit.",
  unavailable: 'Try again shortly.',
  timeout: 'Check that the server is not overloaded.',
  overflow: "Raise the server's context length; for Ollama, ASSAY_MODEL_WINDOW.",
  cut_off: 'Raise ASSAY_MODEL_MAX_TOKENS.',
  unparsable: 'Set ASSAY_MODEL to a model that supports structured output.',
};

/** Some servers repeat the key that they refuse. */
function withoutSecrets(text: string, env: NodeJS.ProcessEnv): string {
  const secrets = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_VARIABLE.test(name) && value.trim().length >= SHORTEST_SECRET ? [value.trim()] : [],
  );
  return redact(secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text));
}

/** Asks for an empty review. Throws what went wrong, in the server's own words too, and how to mend it. */
export async function tryModel(model: Model, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<void> {
  const request = {
    name: 'review',
    system: 'This is a test of the connection. Answer in JSON.',
    turns: [userTurn('There is nothing to review. Leave every list and text empty.')],
    schema: AnswerWithConflicts,
  };
  const result = await model.ask(request, { meter: reviewMeter(DEFAULT_TOKEN_CAPS.review), signal, failFast: true });
  if (result.ok) return;
  const { failure, detail, message } = result;
  const lines = [
    `${model.id} failed: ${en.reasons[failure]}${detail && ` (${en.failureDetails[detail]})`}.`,
    message && `It said: ${plainLine(withoutSecrets(message, env), MESSAGE_LENGTH)}`,
    MENDS[detail] ?? MENDS[failure],
  ];
  throw new UserError(lines.filter(Boolean).join('\n  '));
}
