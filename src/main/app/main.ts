import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app, dialog } from 'electron'
import * as z from 'zod'
import { messageOf } from '../../shared/protocol/messages'
import { requireStateVolume } from '../machine/store/state-volume'
import { type StatePaths, statePaths } from '../platform/paths'
import { Lifecycle } from './lifecycle'
import { installMenuBar } from './menu-bar'
import { answerPageRequests } from './page-requests'
import { declarePageRules, servePage } from './page-security'

const OPEN_FLAG = '--open='

/** What a start asks of the running app. Chromium reorders argv, so it travels as data. */
const startRequest = z.object({ folder: z.string().nullable() })
type StartRequest = z.infer<typeof startRequest>

function ownStartRequest(): StartRequest {
  const folder = process.argv.find((word) => word.startsWith(OPEN_FLAG))?.slice(OPEN_FLAG.length)
  return { folder: folder ? resolve(folder) : null }
}

/** The single-instance lock lives in `userData`, so each state folder gets its own app. */
function keepElectronDataIn(folder: string): void {
  const crashDumps = join(folder, 'crashes')
  mkdirSync(crashDumps, { recursive: true, mode: 0o700 })
  app.setPath('userData', folder)
  app.setPath('sessionData', folder)
  app.setPath('crashDumps', crashDumps)
}

async function run(paths: StatePaths, request: StartRequest): Promise<void> {
  const lifecycle = new Lifecycle(paths)
  const show = ({ folder }: StartRequest): void =>
    lifecycle.windows.show(folder ? { kind: 'open-folder', folder } : undefined)

  declarePageRules()
  installMenuBar({ menuBar: false, shortcuts: {} }, (command) =>
    lifecycle.windows.show({ kind: 'command', command }),
  )
  answerPageRequests(lifecycle.windows, lifecycle, paths)
  app.on('second-instance', async (_event, _argv, _cwd, data) => {
    await app.whenReady()
    show(startRequest.safeParse(data).data ?? { folder: null })
  })

  await app.whenReady()
  // The host starts while the page compiles. If that fails, the page asks again and shows why.
  void servePage().then(() => lifecycle.link.open().catch(() => {}))
  lifecycle.listen()
  show(request)
}

async function main(): Promise<void> {
  const paths = statePaths(process.env)
  const request = ownStartRequest()
  requireStateVolume(paths)
  keepElectronDataIn(paths.electronData)
  if (app.requestSingleInstanceLock(request)) await run(paths, request)
  else app.quit()
}

main().catch((error) => {
  dialog.showErrorBox('Reprise could not start', messageOf(error))
  app.exit(1)
})
