// Codex finds a rollout wherever the session began. No byte of one is changed, since others hold offsets into it.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import type { Invocation } from '../invocation'
import { textOrEmpty } from '../kit/files'
import { type Fields, fieldsOf, stringOf } from '../kit/loose-json'
import { appendLineSync } from '../kit/transcript-files'
import { lastLines } from '../kit/turn-log'
import type { Lack, SessionMoving } from '../moving-contract'
import { savedRowFile } from './keeping'
import { headerOf } from './lineage'
import { findTranscript } from './store'

const BUILT_IN = ['openai', 'ollama', 'lmstudio', 'amazon-bedrock']

function configIn(file: string): Fields | null {
  try {
    return parse(textOrEmpty(file))
  } catch {
    return null
  }
}

function lacks({ env, args }: Invocation, store: string, provider: string | null): Lack[] {
  const file = join(store, 'config.toml')
  const config = configIn(file)
  if (!config)
    return [
      { message: `${file} there is not valid TOML, so Codex would not start.`, isFatal: true },
    ]
  const name = provider ?? stringOf(config.model_provider) ?? 'openai'
  const defined = fieldsOf(config.model_providers)[name]
  const isInArguments = args.some(
    (word) => word.includes(`model_providers.${name}`) || word === '--profile' || word === '-p',
  )
  if (!defined && !isInArguments && !BUILT_IN.includes(name))
    return [
      {
        message: `This conversation uses Codex's provider "${name}". Define it in ${file} there.`,
        isFatal: true,
      },
    ]
  const variable = stringOf(fieldsOf(defined).env_key)
  if (variable && !env[variable])
    return [{ message: `Codex's provider "${name}" needs ${variable}, which a login there lacks.` }]
  const isInKeyring = (config.cli_auth_credentials_store ?? 'file') !== 'file'
  const isSignedIn =
    isInKeyring ||
    env.CODEX_API_KEY ||
    env.CODEX_ACCESS_TOKEN ||
    existsSync(join(store, 'auth.json'))
  return name !== 'openai' || isSignedIn
    ? []
    : [{ message: 'Codex does not seem to be signed in there. It will ask.' }]
}

export const moving: SessionMoving = {
  providerOf({ store, id }) {
    const transcript = findTranscript(store, id)
    return (transcript && stringOf(headerOf(transcript)?.model_provider)) || null
  },
  lacks,
  // The row names the rollout by its path on the other machine. Codex makes one of its own.
  refile: ({ store }) => rmSync(savedRowFile(store), { force: true }),
  tell({ store, id }, note) {
    const transcript = findTranscript(store, id)
    const last = transcript && lastLines(transcript).at(-1)
    if (!last) return
    appendLineSync(transcript, {
      timestamp: last.timestamp,
      ...(typeof last.ordinal === 'number' && { ordinal: last.ordinal + 1 }),
      type: 'response_item',
      payload: {
        type: 'message',
        role: 'developer',
        content: [{ type: 'input_text', text: note }],
      },
    })
  },
}
