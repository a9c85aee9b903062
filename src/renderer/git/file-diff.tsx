import { toJsxRuntime } from 'hast-util-to-jsx-runtime'
import { common, createLowlight } from 'lowlight'
import { ChevronDown, ChevronRight, SquarePen } from 'lucide-react'
import { memo, type ReactNode, type RefObject, useEffect, useRef, useState } from 'react'
import { Fragment, jsx, jsxs } from 'react/jsx-runtime'
import type { ChangedFile } from '../../shared/protocol/git'
import { IconButton } from '../ui/button'
import { useAnswer } from '../ui/use-answer'
import { LineCounts } from './git-line'
import { type PatchLine, parsePatch } from './patch'

const POLL_MS = 2500
/** Lock files and the like start folded. */
const LARGE_CHANGE = 1500
const MAX_HIGHLIGHTED_LENGTH = 1000
const SIGNS: Partial<Record<PatchLine['kind'], string>> = { added: '+', removed: '−' }

const highlighter = createLowlight(common)

const Lines = memo(({ patch, language }: { patch: string; language: string }): ReactNode => {
  const lines = parsePatch(patch)
  const canHighlight = highlighter.registered(language) && lines.length < 2 * LARGE_CHANGE
  const code = ({ text, kind }: PatchLine): ReactNode =>
    canHighlight && text.length < MAX_HIGHLIGHTED_LENGTH && kind !== 'hunk' && kind !== 'note'
      ? toJsxRuntime(highlighter.highlight(language, text), { Fragment, jsx, jsxs })
      : text
  if (lines.length === 0) return <p className="diff-note aside">The file is empty.</p>
  return [...lines.entries()].map(([number, line]) => (
    <div key={number} className={`diff-line ${line.kind}`}>
      <span>{line.before}</span>
      <span>{line.after}</span>
      <span>{SIGNS[line.kind]}</span>
      <code>{code(line)}</code>
    </div>
  ))
})

/** Only a file that is in or near view is fetched, and followed. */
function useIsNear(): [RefObject<HTMLElement | null>, boolean] {
  const element = useRef<HTMLElement>(null)
  const [isNear, setNear] = useState(false)
  useEffect(() => {
    const root = element.current?.parentElement
    const observer = new IntersectionObserver(
      (seen) => setNear(seen.at(-1)?.isIntersecting ?? false),
      { root, rootMargin: '400px' },
    )
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])
  return [element, isNear]
}

interface FileDiffProps {
  host: string
  root: string
  file: ChangedFile
  edit?(line: number | undefined): void
}

export function FileDiff({ host, root, file, edit }: FileDiffProps): ReactNode {
  const { path, from, kind, lines } = file
  const size = lines ? lines.added + lines.removed : 0
  const [isOpen, setOpen] = useState(size < LARGE_CHANGE)
  const [element, isNear] = useIsNear()
  const answer = useAnswer(
    'git.diff',
    isOpen && isNear ? { host, cwd: root, path, from } : null,
    POLL_MS,
  )
  // What was last seen stays while it is out of view, or the page would change height.
  const [patch, setPatch] = useState<string>()
  if (answer.value !== undefined && answer.value !== patch) setPatch(answer.value)
  const firstChange = (): number | undefined =>
    parsePatch(patch ?? '').find((line) => line.kind === 'added')?.after
  return (
    <section ref={element} className="file-diff" data-path={path} aria-label={path}>
      <header>
        <button
          type="button"
          className="line grow"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <strong className="clip">{from ? `${from} → ${path}` : path}</strong>
          {kind !== 'modified' && <span className="aside">{kind}</span>}
          <LineCounts files={[file]} />
        </button>
        {edit && kind !== 'deleted' && (
          <IconButton icon={SquarePen} label={`Edit ${path}`} onClick={() => edit(firstChange())} />
        )}
      </header>
      {isOpen && answer.failure && <p className="diff-note prose">{answer.failure}</p>}
      {isOpen && patch === undefined && !answer.failure && (
        <div style={{ height: `${(size + 6) * 19}px` }} />
      )}
      {isOpen && patch !== undefined && (
        <Lines patch={patch} language={path.split(/[./]/).at(-1)?.toLowerCase() ?? ''} />
      )}
    </section>
  )
}
