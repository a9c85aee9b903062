// Starts an agent on another's work. The old conversation lies in a folder that Git ignores, inside
// the agent's own, where it may read without asking.
import { copyFile, lstat, mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { errorCode, syncFile } from '../../base/files'
import { requireFolder } from '../../platform/folders'
import { receivePiece } from '../files/browse-and-upload'
import type { PaneCreator } from '../pane/create-pane'
import type { LivePane } from '../pane/live-pane'

export const HANDOVER_FOLDER = '.reprise'
const UPLOAD_NAME = 'conversation.md'

export async function receiveConversation(
  uploads: string,
  piece: Params<'handover.upload'>,
): Promise<void> {
  await receivePiece(uploads, { ...piece, name: UPLOAD_NAME })
}

export async function startHandover(
  creator: PaneCreator,
  uploads: string,
  request: Params<'handover.start'>,
): Promise<LivePane> {
  const { brief, upload, from, ...launch } = request
  const folder = join(await requireFolder(request.cwd), HANDOVER_FOLDER)
  await mkdir(folder, { recursive: true })
  // A repository could have a link of that name, to anywhere.
  if (!(await lstat(folder)).isDirectory())
    throw new HostError('failed', `${folder} is not a plain folder.`)
  await writeFile(join(folder, '.gitignore'), '*\n', { flag: 'wx' }).catch((error: unknown) => {
    if (errorCode(error) !== 'EEXIST') throw error
  })
  const file = join(folder, `handover-${request.id}.md`)
  await rm(file, { force: true })
  await copyFile(join(uploads, upload, UPLOAD_NAME), file)
  syncFile(file)
  await rm(join(uploads, upload), { recursive: true })
  const prompt = `${brief.trim()}\n\nThe whole earlier conversation is in ${file} . Read it where this brief is not enough.`
  return creator
    .create({ ...launch, prompt }, { handedFrom: from })
    .catch(async (error: unknown) => {
      await rm(file, { force: true })
      throw error
    })
}
