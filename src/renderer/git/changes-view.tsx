// A workspace's diff, over the panes. This file and the highlighter load on first use.
import './changes.css'
import { X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import type { ChangedFile } from '../../shared/protocol/git'
import type { Workspace } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { openFile } from '../terminal/open-file'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { Button, IconButton } from '../ui/button'
import { uncover } from '../ui/cover'
import { openDialog } from '../ui/view-store'
import { FileDiff } from './file-diff'
import { LineCounts, useChanges } from './git-line'

const LETTERS: Record<ChangedFile['kind'], string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
}

export function ChangesView({ workspace }: { workspace: Workspace }): ReactNode {
  const { value: changes, failure } = useChanges(workspace)
  const diffs = useRef<HTMLElement>(null)
  const files = changes?.files ?? []
  const hasFiles = files.length > 0
  useEffect(() => {
    if (hasFiles) diffs.current?.focus()
  }, [hasFiles])
  const pane = workspace.tabs.find(({ id }) => id === workspace.activeTabId)?.focusedPaneId
  const goTo = (path: string): void =>
    diffs.current?.querySelector(`[data-path="${CSS.escape(path)}"]`)?.scrollIntoView()
  const nothing =
    changes === undefined
      ? 'Looking…'
      : changes
        ? `Nothing has changed since ${changes.base}.`
        : 'This folder is not in a Git repository.'
  return (
    <section className="cover" aria-label="Changes" data-area>
      <header>
        <div className="grow">
          <h2 className="clip">Changes in {workspace.name}</h2>
          {changes && (
            <p className="aside line">
              {`${countOf(files.length, 'file')}${changes.truncated ? ' and more' : ''} since ${changes.base}, committed or not`}
              <LineCounts files={files} />
            </p>
          )}
        </div>
        {changes?.isWorktree && (
          <Button onClick={() => openDialog({ kind: 'remove-worktree', workspace })}>
            Remove worktree…
          </Button>
        )}
        <IconButton icon={X} label="Close changes" keys="Esc" onClick={uncover} />
      </header>
      {!changes || !hasFiles ? (
        <p className={failure ? 'changes-empty prose tone-error' : 'changes-empty aside'}>
          {failure ?? nothing}
        </p>
      ) : (
        <div className="changes">
          <ul aria-label="Changed files" onKeyDown={arrowKeysAmong('button', 'vertical')}>
            {files.map((file) => (
              <li key={file.path}>
                <button type="button" title={file.path} onClick={() => goTo(file.path)}>
                  <span className={`change-kind ${file.kind}`} title={file.kind}>
                    {LETTERS[file.kind]}
                  </span>
                  <span className="clip">{file.path.split('/').at(-1)}</span>
                  <span className="aside clip grow">
                    {file.path.split('/').slice(0, -1).join('/')}
                  </span>
                </button>
              </li>
            ))}
          </ul>
          <section ref={diffs} className="diffs" aria-label="Diff" tabIndex={-1}>
            {files.map((file) => (
              <FileDiff
                key={file.path}
                host={workspace.host}
                root={changes.root}
                file={file}
                edit={
                  pane
                    ? (line) => openFile(pane, { path: `${changes.root}/${file.path}`, line })
                    : undefined
                }
              />
            ))}
          </section>
        </div>
      )}
    </section>
  )
}
