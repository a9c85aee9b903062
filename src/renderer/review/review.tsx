// A checkout's changes, beside its agent. This folder, with the diff library and the highlighter, loads on first use.
import { returnToChanges } from '../git/show-changes'
import { bridge } from '../host/bridge'
import 'react-diff-view/style/index.css'
import './review.css'
import { History, ListTree, Search, SquareSplitHorizontal } from 'lucide-react'
import { type HTMLAttributes, type ReactNode, useEffect, useState } from 'react'
import type { ChangesPane } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { LineCounts } from '../git/standing'
import { allPanes, paneLabel } from '../host/selectors'
import { hostState, useMay } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { openFile } from '../terminal/open-file'
import { IconButton } from '../ui/button'
import { useView } from '../ui/view-store'
import { CommentBox } from './comment-box'
import { type Destination, DiffList } from './diff-list'
import { FileList } from './file-list'
import { FinishBar } from './finish-bar'
import { SearchBar } from './search-bar'
import { Timeline } from './timeline'
import { useNotes } from './use-notes'
import { type Reviewed, useReview } from './use-review'

type Scope = ChangesPane['scope']
type SidePanel = 'files' | 'turns' | null

const SPLIT_KEY = 'diff-side-by-side'

interface ReviewProps extends ChangesPane {
  id: string
  /** Out of view, it does not ask git. */
  isShown: boolean
  onChoice(choice: { scope?: Scope; pane?: string }): void
  /** What makes the title drag the pane. */
  handle?: HTMLAttributes<HTMLElement>
  controls?: ReactNode
}

function Choices({
  scope,
  onChoice,
  reviewed,
}: Pick<ReviewProps, 'scope' | 'onChoice'> & { reviewed: Reviewed }): ReactNode {
  const { agents, agent, tooOld } = reviewed
  return (
    <>
      <select
        aria-label="What to show"
        title={tooOld ?? undefined}
        disabled={tooOld !== null}
        value={scope}
        onChange={({ target }) =>
          onChoice({ scope: Number(target.value) || (target.value as Scope) })
        }
      >
        <option value="task">Whole task</option>
        <option value="uncommitted">Uncommitted</option>
        <option value="last-turn">Last turn</option>
        {typeof scope === 'number' && <option value={scope}>Turn {scope}</option>}
      </select>
      {agents.length > 1 && (
        <select
          aria-label="Whose turns, and who gets the comments"
          value={agent?.id}
          onChange={({ target }) => onChoice({ pane: target.value })}
        >
          {agents.map(({ id }) => (
            <option key={id} value={id}>
              {paneLabel(hostState(), id)}
            </option>
          ))}
        </select>
      )}
    </>
  )
}

function whyEmpty(scope: Scope, { changes, turn, problem }: Reviewed): string {
  if (problem) return problem
  if (changes === undefined) return 'Looking…'
  if (changes === null) return 'This folder is not in a Git repository.'
  if (turn) return `Turn ${turn.turn} changed no file.`
  return scope === 'uncommitted' || changes.base === 'HEAD'
    ? 'Everything is committed.'
    : `Nothing differs from ${changes.base}.`
}

export function Review(props: ReviewProps): ReactNode {
  const { id, host, cwd, scope, isShown, onChoice, handle, controls } = props
  const reviewed = useReview(props, isShown)
  const { agent, turns, turn, source, changes, tooOld, problem } = reviewed
  const allNotes = useNotes(changes && !tooOld ? source : null, changes)
  const [mayReply, mayChange] = [useMay('reply'), useMay('everything')]
  const notes = tooOld || !mayReply ? null : allNotes
  const [panel, setPanel] = useState<SidePanel>(null)
  const [isSplit, setSplit] = useState(localStorage.getItem(SPLIT_KEY) === 'true')
  const [destination, setDestination] = useState<Destination | null>(null)
  const finding = useView((view) => (view.finding?.paneId === id ? view.finding : null))
  const timelineRequest = useView((view) => (view.timeline?.paneId === id ? view.timeline : null))
  useEffect(() => {
    if (timelineRequest) setPanel('turns')
  }, [timelineRequest])

  const files = changes?.files ?? []
  const elsewhere = changes
    ? allNotes.comments.filter((one) => !files.some(({ path }) => path === one.path))
    : []
  const beside = agent ?? allPanes(hostState()).find((pane) => pane.host === host)
  const toggle = (wanted: SidePanel): void => setPanel(panel === wanted ? null : wanted)
  const toggleSplit = (): void => {
    localStorage.setItem(SPLIT_KEY, String(!isSplit))
    setSplit(!isSplit)
  }
  const closeSearch = (): void => {
    useView.setState({ finding: null })
    setDestination(null)
    setTimeout(focusTerminalIfFree)
  }
  return (
    <>
      <header className="pane-header review-header">
        <span className="pane-agent" {...handle}>
          Changes
        </span>
        <Choices {...{ scope, onChoice, reviewed }} />
        <span className="line grow review-counts" {...handle}>
          {files.length > 0 &&
            `${countOf(files.length, 'file')}${changes?.truncated ? ' and more' : ''}`}
          <LineCounts files={files} />
        </span>
        <div className="review-toggles">
          <IconButton
            icon={ListTree}
            label="Files"
            aria-pressed={panel === 'files'}
            onClick={() => toggle('files')}
          />
          {agent && !tooOld && (
            <IconButton
              icon={History}
              label="Turns"
              aria-pressed={panel === 'turns'}
              onClick={() => toggle('turns')}
            />
          )}
          <IconButton
            icon={SquareSplitHorizontal}
            label="Side by side"
            aria-pressed={isSplit}
            onClick={toggleSplit}
          />
          {!tooOld && (
            <IconButton
              icon={Search}
              label="Find"
              onClick={() => useView.setState({ finding: { paneId: id } })}
            />
          )}
        </div>
        {controls}
      </header>
      {finding && source && (
        <SearchBar
          source={source}
          request={finding}
          version={changes}
          goTo={setDestination}
          close={closeSearch}
        />
      )}
      {(tooOld ?? allNotes.failure) && (
        <p className="diff-note prose tone-warning">{tooOld ?? allNotes.failure}</p>
      )}
      <div className="review">
        {panel === 'files' && (
          <FileList
            files={files}
            notes={notes}
            goTo={(path) => setDestination({ path, place: null })}
          />
        )}
        {panel === 'turns' && agent && turns && (
          <Timeline
            pane={agent.id}
            turns={turns}
            shown={turn?.turn}
            canRewind={mayChange}
            show={(number) => onChoice({ scope: number })}
          />
        )}
        <div className="review-main">
          {elsewhere.length > 0 && (
            <section className="other-comments" aria-label="Comments on other files">
              {elsewhere.map((comment) => (
                <CommentBox key={comment.id} comment={comment} notes={allNotes} isApart />
              ))}
            </section>
          )}
          {source && changes && files.length > 0 ? (
            <DiffList
              key={JSON.stringify(source)}
              {...{ files, destination, source, isSplit, notes }}
              canDiscard={mayChange && !tooOld && !turn}
              edit={
                beside &&
                bridge.desktop &&
                ((path, line) =>
                  openFile(beside.id, { path: `${changes.root}/${path}`, line }, () =>
                    returnToChanges(id),
                  ))
              }
            />
          ) : (
            <p className={`changes-empty prose ${problem && source ? 'tone-error' : 'aside'}`}>
              {whyEmpty(scope, reviewed)}
            </p>
          )}
        </div>
      </div>
      {changes && notes && (
        <FinishBar
          at={{ host, cwd }}
          {...{ changes, notes, agent, isShown }}
          canChange={mayChange}
        />
      )}
    </>
  )
}
