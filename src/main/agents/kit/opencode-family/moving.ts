// OpenCode works in the folder that a session's row names, wherever it is started.
import { join, relative } from 'node:path'
import type { Database } from 'better-sqlite3'
import type { Invocation } from '../../invocation'
import type { Lack, SessionMoving } from '../../moving-contract'
import { homeOf } from '../environment'
import { fieldsOf, stringOf } from '../loose-json'
import { asReminder, checkoutAround } from '../refiling'
import { isSignedIn } from '../sign-in'
import { readDatabase } from '../sqlite'
import { writeDatabase } from '../sqlite-keeping'
import { prepared, putRow } from '../sqlite-rows'
import { realFolder } from '../store-location'
import { databaseOf } from './database'
import type { Member } from './member'
import { type DataRow, familyOf, fieldsIn, firstUndone, isBefore } from './rows'

/** The project of every folder that is in no repository. */
const NO_PROJECT = 'global'

/** The last message that the model would be given, or the last of those that the user sent. */
function lastMessage(database: Database, id: string, role?: 'user'): DataRow | undefined {
  const undone = firstUndone(database, id)
  const query = 'SELECT * FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC'
  for (const message of prepared<DataRow>(database, query).iterate(id)) {
    if (undone && !isBefore(message, undone)) continue
    if (!role || fieldsIn(message.data).role === role) return message
  }
  return undefined
}

function refile(database: Database, id: string, cwd: string): void {
  const root = checkoutAround(cwd)
  const path = relative(root ?? '/', cwd).replaceAll('\\', '/')
  for (const member of familyOf(database, id))
    putRow(database, 'session', { id: member, directory: cwd, path, workspace_id: null })
  // The project's row is used only by a store that does not know the repository yet.
  const project = "UPDATE project SET worktree = ?, sandboxes = '[]' WHERE id != ?"
  prepared(database, project).run(root ?? cwd, NO_PROJECT)
}

/** Writes what a prompt with `noReply` writes. The screen does not show a synthetic part. */
function tell(database: Database, id: string, note: string): void {
  const last = lastMessage(database, id)
  if (!last) return
  const { agent, model } = fieldsIn((lastMessage(database, id, 'user') ?? last).data)
  // This id and time come straight after the last message's, whatever the two machines' clocks say.
  const [messageId, time] = [`${last.id}0`, last.time_created]
  const row = { session_id: id, time_created: time, time_updated: time }
  const message = { role: 'user', time: { created: time }, agent, model }
  putRow(database, 'message', { ...row, id: messageId, data: JSON.stringify(message) })
  putRow(database, 'part', {
    ...{ ...row, id: messageId.replace(/^msg/, 'prt'), message_id: messageId },
    data: JSON.stringify({ type: 'text', text: asReminder(note), synthetic: true }),
  })
}

function lacks(member: Member, { cwd, env }: Invocation, provider: string | null): Lack[] {
  const { name, folder, prefix } = member
  // Its own provider has models that need no sign-in.
  if (!provider || provider === folder) return []
  const data = join(env.XDG_DATA_HOME || join(homeOf(env), '.local', 'share'), folder)
  const config = join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), folder)
  const configs = [config, cwd].flatMap((place) =>
    [folder, 'opencode', 'config'].flatMap((file) =>
      ['json', 'jsonc'].map((type) => join(place, `${file}.${type}`)),
    ),
  )
  const key = new RegExp(`"${provider.replace(/\W/g, '.')}"\\s*:`)
  const [word = ''] = provider.toUpperCase().split(/\W/)
  const start = { AMAZON: 'AWS', GOOGLE: '(GOOGLE|GEMINI)' }[word] ?? word
  const isKnown = isSignedIn(env, {
    variables: new RegExp(`^(${start}_|${prefix}_(AUTH_CONTENT|CONFIG(_CONTENT|_DIR)?)$)`),
    settings: [join(data, 'auth.json'), ...configs].map((file) => [file, key]),
  })
  const message = `${name} does not seem to have the provider "${provider}" there. Use /connect in it, or it may choose another model.`
  return isKnown ? [] : [{ message }]
}

export function movingOf(member: Member): SessionMoving {
  return {
    providerOf: ({ store, id }) =>
      readDatabase(databaseOf(member, store), (database) => {
        const { model } = fieldsIn(lastMessage(database, id, 'user')?.data)
        return stringOf(fieldsOf(model).providerID) ?? null
      }),
    lacks: (invocation, _store, provider) => lacks(member, invocation, provider),
    refile: ({ store, id }, cwd) =>
      writeDatabase(databaseOf(member, store), (database) => refile(database, id, realFolder(cwd))),
    tell: ({ store, id }, note) =>
      writeDatabase(databaseOf(member, store), (database) => tell(database, id, note)),
  }
}
