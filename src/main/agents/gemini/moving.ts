// Gemini CLI files chats under a short name for their folder, and takes up a name whose marker it finds.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathsIn, writeIfChanged } from '../kit/files'
import { fieldsOf, stringOf } from '../kit/loose-json'
import { asReminder, moveFiles } from '../kit/refiling'
import { settingsIn } from '../kit/settings-files'
import { signInLacks } from '../kit/sign-in'
import { appendLineSync } from '../kit/transcript-files'
import type { SessionMoving } from '../moving-contract'
import { chatsOf, ROOT_MARKER, rootFor, rootOf } from './store'
import { isLegacy } from './transcript'

/** The folders of a store that have a folder, with a marker, for each project. */
const BY_PROJECT = ['tmp', 'history']

/** The name that Gemini CLI has given this folder, or would give it. */
function projectName(store: string, root: string): string {
  const registry = fieldsOf(settingsIn(join(store, 'projects.json')).projects)
  const projects = BY_PROJECT.flatMap((folder) => pathsIn(join(store, folder)))
  const isAnothers = (name: string): boolean =>
    BY_PROJECT.some((folder) => (rootOf(join(store, folder, name)) ?? root) !== root)
  const registered = stringOf(registry[root])
  if (registered && !isAnothers(registered)) return basename(registered)
  const marked = projects.find((project) => rootOf(project) === root)
  if (marked) return basename(marked)
  const plain = basename(root)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
  const slug = plain.replace(/^-|-$/g, '') || 'project'
  for (let count = 0; ; count++) {
    const name = count === 0 ? slug : `${slug}-${count}`
    const isTaken = Object.values(registry).includes(name) || existsSync(join(store, 'tmp', name))
    if (!isTaken && !isAnothers(name)) return name
  }
}

export const moving: SessionMoving = {
  isFiledByFolder: true,
  lacks: ({ env }, store) =>
    signInLacks(
      'Gemini CLI',
      env,
      {
        variables: /^(GEMINI_API_KEY|GOOGLE_(API_KEY|GENAI_USE_\w+|CLOUD_ACCESS_TOKEN))$/,
        files: ['.env', 'oauth_creds.json'].map((name) => join(store, name)),
        settings: [[join(store, 'settings.json'), /"selected(Auth)?Type"/]],
      },
      'It will ask.',
    ),
  refile(session, cwd, store) {
    const root = rootFor(cwd)
    const project = join(session.store, 'tmp', projectName(store, root))
    for (const former of pathsIn(join(session.store, 'tmp'))) moveFiles(former, project)
    writeIfChanged(join(project, ROOT_MARKER), root)
  },
  // On a resume, Gemini CLI drops the messages that it hides. So this one is shown.
  tell(session, note) {
    const [chat] = chatsOf(session)
    if (!chat || isLegacy(chat)) return
    appendLineSync(chat, {
      ...{ id: randomUUID(), timestamp: new Date().toISOString(), type: 'user' },
      content: [{ text: asReminder(note) }],
    })
  },
}
