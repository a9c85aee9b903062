// Grok's session goes into the group of its new folder, with its subagents.
import { basename, join } from 'node:path'
import { asReminder, checkoutAround, moveFiles } from '../kit/refiling'
import { signInLacks } from '../kit/sign-in'
import { realFolder } from '../kit/store-location'
import { appendLineSync } from '../kit/transcript-files'
import type { SessionMoving } from '../moving-contract'
import { CHAT, folderOf, sessionsIn } from './folders'
import { groupFor } from './move'
import { foldersOf } from './store'
import { changeSummary, summaryIfReadable } from './summary'

export const moving: SessionMoving = {
  isFiledByFolder: true,
  lacks: ({ env }, store) =>
    signInLacks(
      'Grok',
      env,
      {
        variables: /^((GROK_CODE_)?XAI_API_KEY|GROK_(AUTH|OIDC|DEPLOYMENT)_\w+)$/,
        files: [join(store, 'auth.json')],
        settings: [[join(store, 'config.toml'), /api_key|env_key|auth_provider/]],
      },
      'Run "grok login" on that host.',
    ),
  refile(session, chosen, store) {
    const cwd = realFolder(chosen)
    const root = checkoutAround(cwd)
    const group = join(sessionsIn(session.store), basename(groupFor(store, cwd)))
    for (const folder of foldersOf(session)) {
      if (summaryIfReadable(folder))
        changeSummary(folder, ({ info }) => ({
          info: { ...info, cwd },
          git_root_dir: root && join(root, '/'),
          grok_home: store,
        }))
      moveFiles(folder, join(group, basename(folder)))
    }
  },
  tell(session, note) {
    const folder = folderOf(session)
    if (!folder) return
    appendLineSync(join(folder, CHAT), {
      type: 'user',
      content: [{ type: 'text', text: asReminder(note) }],
      synthetic_reason: 'system_reminder',
    })
  },
}
