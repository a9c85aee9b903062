// A past conversation, over the panes. This file and the Markdown parser load on first use.

import { Lineage } from './lineage'
import { ReaderFind } from './reader-find'
import './reader.css'
import { Ellipsis, Pin, PinOff, Play, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { folderWithHost, onHost } from '../host/per-host'
import { agentName } from '../host/selectors'
import { useHost } from '../host/store'
import { IconButton, RefusableButton } from '../ui/button'
import { type Reading, uncover, useCover } from '../ui/cover'
import { ButtonMenu } from '../ui/menu'
import { fullTime } from '../ui/times'
import { identityOf } from './history-store'
import { refusalOf, resumeLabel, resumeSession, sessionEntries, togglePin } from './session-actions'
import { Transcript } from './transcript'

export function Reader({ reading }: { reading: Reading }): ReactNode {
  const { session, id, position } = reading
  const { host, cwd, pinned } = session
  const agent = useHost((state) => agentName(state, session.agent))
  const folder = useHost((state) => cwd && folderWithHost(state, { host, cwd }))
  const label = useHost((state) => resumeLabel(state, session))
  const refusal = useHost((state) => refusalOf(state, session, 'resume'))
  const canPin = useHost((state) => refusalOf(state, session, 'pin') === null)
  const findRequest = useCover((cover) => cover.findRequest)
  const child = session.children.find((one) => one.id === id)
  const remark =
    session.refusals.resume ??
    (session.onlyKept &&
      `It has gone from ${agent}. This is Reprise's copy, which is put back when you resume it.`)
  return (
    <section className="cover" aria-label="Past conversation" data-area>
      <header>
        <div className="grow">
          <h2 className="clip">{child ? `${session.title} › ${child.title}` : session.title}</h2>
          <p className="aside clip">
            {[agent + (folder ? '' : onHost(host)), folder, fullTime(session.updatedAt)]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </div>
        <RefusableButton variant="primary" refusal={refusal} onClick={() => resumeSession(session)}>
          <Play /> {label}
        </RefusableButton>
        {canPin && (
          <IconButton
            icon={pinned ? PinOff : Pin}
            label={pinned ? 'Unpin' : 'Pin'}
            onClick={() => togglePin(session)}
          />
        )}
        <ButtonMenu entries={() => sessionEntries(session)}>
          <IconButton icon={Ellipsis} label="More actions" />
        </ButtonMenu>
        <IconButton icon={X} label="Close conversation" keys="Esc" onClick={uncover} />
      </header>
      {remark && (
        <div className="banner">
          <p className="prose">{remark}</p>
        </div>
      )}
      <Lineage session={session} />
      {findRequest && <ReaderFind session={session} request={findRequest} />}
      <Transcript
        key={`${identityOf(session)} ${id} ${position}`}
        reading={reading}
        agent={agent}
      />
    </section>
  )
}
