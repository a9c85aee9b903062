// Copilot files a session under its id alone. `moveSession` gives it its new folder.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { homeOf } from '../kit/environment'
import { asReminder, checkoutAround } from '../kit/refiling'
import { signInLacks } from '../kit/sign-in'
import { appendLineSync } from '../kit/transcript-files'
import { lastLines } from '../kit/turn-log'
import type { SessionMoving } from '../moving-contract'
import { changeWorkspace, logOf } from './store'

export const moving: SessionMoving = {
  // A rewind shortens the log, so a copy from an earlier stay can be the longer one.
  isFiledByFolder: true,
  lacks: ({ env }, store) =>
    signInLacks(
      'Copilot CLI',
      env,
      {
        variables: /^(COPILOT_(GITHUB_TOKEN|PROVIDER_BASE_URL)|GH_TOKEN|GITHUB_TOKEN)$/,
        // Copilot also takes the sign-in of GitHub's `gh`.
        files: [join(homeOf(env), '.config', 'gh', 'hosts.yml')],
        settings: [[join(store, 'config.json'), /logged_?in_?user/i]],
      },
      'Use /login in it.',
    ),
  refile: (session, cwd) => changeWorkspace(session, { git_root: checkoutAround(cwd) }),
  tell({ store, id }, note) {
    const log = logOf(store, id)
    appendLineSync(log, {
      type: 'user.message',
      data: { content: asReminder(note), source: 'system' },
      id: randomUUID(),
      timestamp: new Date().toISOString(),
      parentId: lastLines(log).at(-1)?.id ?? null,
    })
  },
}
