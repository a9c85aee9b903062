// The calls about this machine's folders and files.
import type { Handlers } from '../../../shared/protocol/methods'
import { requireFolder } from '../../platform/folders'
import { listFolder, receivePiece } from '../files/browse-and-upload'
import { locateFile, openInEditor } from '../files/editor'
import type { PaneSet } from '../pane/pane-set'
import { folderOf } from '../store/record-labels'

type FileMethod = `folder.${'resolve' | 'list'}` | `file.${'upload' | 'locate' | 'open'}`

export function fileMethods(
  panes: PaneSet,
  uploadsFolder: string,
  forEditor: Parameters<typeof openInEditor>[0],
): Handlers<FileMethod> {
  const folderOfPane = (pane: string): string => folderOf(panes.find(pane).record)
  return {
    'folder.resolve': ({ path }) => requireFolder(path),
    'folder.list': ({ path }) => listFolder(path),
    'file.upload': (piece) => receivePiece(uploadsFolder, piece),
    'file.locate': ({ pane, paths }) => {
      const cwd = folderOfPane(pane)
      return Promise.all(paths.map(async (path) => (await locateFile(cwd, path)) !== null))
    },
    'file.open': (request) => openInEditor(forEditor, folderOfPane(request.pane), request),
  }
}
