// Claude Code files a session under its folder's name, and keeps no index of them.
import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Invocation } from '../invocation'
import { textOrEmpty } from '../kit/files'
import type { Fields } from '../kit/loose-json'
import { appendLineSync } from '../kit/transcript-files'
import { lastLines } from '../kit/turn-log'
import type { Lack, SessionMoving } from '../moving-contract'
import { transcriptsOf } from './store'

/** Claude Code adds a hash to a longer name. It finds a session by its id in any project's folder. */
const PROJECT_NAME_LENGTH = 200
const SIGN_IN =
  /ANTHROPIC_(API_KEY|AUTH_TOKEN|FOUNDRY_API_KEY)|CLAUDE_CODE_(OAUTH_TOKEN|USE_\w+)|apiKeyHelper/

export function projectFolder(store: string, cwd: string): string {
  const name = realpathSync(cwd).replace(/[^a-zA-Z0-9]/g, '-')
  return join(store, 'projects', name.slice(0, PROJECT_NAME_LENGTH))
}

/** A message that the model gets and the screen does not show. */
export function noteAfter(last: Fields, note: string): Fields {
  const { uuid: parentUuid, timestamp, userType, entrypoint, version, cwd, sessionId } = last
  return {
    ...{ parentUuid, isSidechain: false, type: 'user', isMeta: true, uuid: randomUUID() },
    message: { role: 'user', content: `<system-reminder>\n${note}\n</system-reminder>` },
    ...{ timestamp, userType, entrypoint, version, cwd, sessionId },
  }
}

function lacks({ env }: Invocation, store: string): Lack[] {
  const named = [...Object.keys(env), textOrEmpty(join(store, 'settings.json'))].some((text) =>
    SIGN_IN.test(text),
  )
  const hasKey = textOrEmpty(
    join(env.CLAUDE_CONFIG_DIR ?? dirname(store), '.claude.json'),
  ).includes('"primaryApiKey"')
  // On macOS the sign-in is in the Keychain, where it cannot be seen.
  const isKnown =
    named || hasKey || existsSync(join(store, '.credentials.json')) || process.platform === 'darwin'
  return isKnown
    ? []
    : [{ message: 'Claude Code does not seem to be signed in there. It will ask.' }]
}

export const moving: SessionMoving = {
  lacks,
  isFiledByFolder: true,
  refile(session, cwd) {
    const [transcript] = transcriptsOf(session).filter(existsSync)
    const folder = projectFolder(session.store, cwd)
    if (transcript && !existsSync(folder)) renameSync(dirname(transcript), folder)
  },
  tell(session, note) {
    for (const transcript of transcriptsOf(session).filter(existsSync)) {
      const last = lastLines(transcript).findLast(({ uuid, isSidechain }) => uuid && !isSidechain)
      if (last) appendLineSync(transcript, noteAfter(last, note))
    }
  },
}
