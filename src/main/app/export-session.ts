// Writes a transcript to a file that the user picks. The page never sees or chooses the path first.
import { dirname, join } from 'node:path'
import { app, type BrowserWindow, dialog } from 'electron'
import * as z from 'zod'
import { HostClient } from '../../shared/protocol/client'
import { keyOf } from '../../shared/protocol/history'
import { sessionSchema } from '../../shared/protocol/history-schemas'
import { messageOf } from '../../shared/protocol/messages'
import { EXPORT_FORMATS, exportTranscript } from '../../shared/text/transcript-export'
import type { AppRequests } from '../../shared/window/bridge'
import { streamPrivateFile } from '../base/files'
import type { StatePaths } from '../platform/paths'
import { connectToHost } from '../platform/socket'

const request = z.object({
  session: sessionSchema,
  format: z.enum(EXPORT_FORMATS),
  agentName: z.string(),
})

/** Left to itself, a dialog opens in Downloads every time. */
let lastFolder: string | undefined

export async function exportSession(
  window: BrowserWindow,
  paths: StatePaths,
  asked: unknown,
): ReturnType<AppRequests['exportSession']> {
  const { session, format, agentName } = request.parse(asked)
  const name =
    session.title
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'session'
  const { filePath: path } = await dialog.showSaveDialog(window, {
    defaultPath: join(
      lastFolder ?? app.getPath('home'),
      `${name}.${format === 'json' ? 'json' : 'md'}`,
    ),
  })
  if (!path) return null
  lastFolder = dirname(path)
  const channel = await connectToHost(paths)
  if (!channel) return { failure: 'The host is not running.' }
  const client = new HostClient(channel)
  try {
    const place = { host: session.host, session: keyOf(session), whole: true }
    const parts = exportTranscript(session, format, agentName, (from) =>
      client.call('history.read', { ...place, from }),
    )
    await streamPrivateFile(path, parts)
    return { path }
  } catch (error) {
    return { failure: messageOf(error) }
  } finally {
    client.close()
  }
}
