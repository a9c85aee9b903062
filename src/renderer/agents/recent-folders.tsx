import { Folder } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { folderWithHost, isReachable } from '../host/per-host'
import { useHost } from '../host/store'
import { openFolder, recentFolders } from '../panes/open-folder'
import { arrowKeysAmong } from '../ui/arrow-keys'

const SHOWN = 5

export function RecentFolders(): ReactNode {
  const state = useHost((now) => now)
  const [recent, setRecent] = useState(recentFolders)
  const folders = recent.filter(({ host }) => isReachable(state, host)).slice(0, SHOWN)
  if (folders.length === 0) return null
  return (
    <>
      <h2 className="launch-heading">Recent folders</h2>
      <ul className="launch-list" onKeyDown={arrowKeysAmong('button', 'vertical')}>
        {folders.map((folder) => (
          <li key={`${folder.host} ${folder.cwd}`}>
            <button
              type="button"
              className="launch-row"
              onClick={() =>
                openFolder(folder.host, folder.cwd).then(() => setRecent(recentFolders()))
              }
            >
              <Folder />
              <span className="launch-name">{folder.name}</span>
              <span className="aside clip grow">{folderWithHost(state, folder)}</span>
            </button>
          </li>
        ))}
      </ul>
    </>
  )
}
