// Qwen Code resumes a transcript that is filed under the folder, and whose first record names the folder.
import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { headerIn, lastEntries } from '../kit/json-lines'
import { asReminder, moveFiles, setFirstFolder } from '../kit/refiling'
import { ANY_PROVIDER, signInLacks } from '../kit/sign-in'
import { realFolder } from '../kit/store-location'
import { appendLineSync } from '../kit/transcript-files'
import type { SessionMoving } from '../moving-contract'
import { configFolder, Link, projectName, settingsFiles, transcriptsIn } from './store'

/** These name a process and a worktree of the other machine. */
const LEFT_BEHIND = ['runtime.json', 'worktree.json']

export const moving: SessionMoving = {
  isFiledByFolder: true,
  lacks: (launch) =>
    signInLacks(
      'Qwen Code',
      launch.env,
      {
        variables: ANY_PROVIDER,
        files: ['.env', 'oauth_creds.json'].map((name) => join(configFolder(launch), name)),
        settings: settingsFiles(launch).map((file) => [file, /"selected(Auth)?Type"/]),
      },
      'It will ask.',
    ),
  refile(session, cwd) {
    const project = join(session.store, 'projects', projectName(realFolder(cwd)))
    const [transcript, ...others] = transcriptsIn(session).filter(existsSync)
    if (!transcript || others.length > 0)
      throw new Error(`Sessions in several folders have the id ${session.id}.`)
    setFirstFolder(transcript, realFolder(cwd))
    for (const name of LEFT_BEHIND) rmSync(transcript.replace(/jsonl$/, name), { force: true })
    moveFiles(dirname(dirname(transcript)), project)
  },
  tell(session, note) {
    for (const transcript of transcriptsIn(session).filter(existsSync)) {
      const last = lastEntries(transcript, Link).at(-1)
      if (!last) continue
      appendLineSync(transcript, {
        ...{ ...last, uuid: randomUUID(), parentUuid: last.uuid, sessionId: session.id },
        ...{ timestamp: new Date().toISOString(), cwd: headerIn(transcript, Link)?.cwd },
        type: 'user',
        message: { role: 'user', parts: [{ text: asReminder(note) }] },
      })
    }
  },
}
