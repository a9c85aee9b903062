import { ArrowRight, Server, SquareTerminal } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import { type SshCandidate, WSL_SCHEME } from '../../shared/protocol/remote'
import { askHost, callHost } from '../host/connection'
import { useHost } from '../host/store'
import { Button, RefusableButton } from '../ui/button'
import { type Choice, ChoiceList } from '../ui/choice-list'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'
import { LinkMark } from './link-mark'
import { nameFor } from './remote-name'

interface DestinationProps {
  initialText: string
  /** `isNew` is set when the remote was added just now. */
  onChosen(host: string, isNew: boolean, text: string): void
}

/** The first step of connecting: known remotes, ssh hosts, WSL distributions, or a typed address. */
export function DestinationDialog({ initialText, onChosen }: DestinationProps): ReactNode {
  const remotes = useHost((state) => state.remotes)
  const [candidates, setCandidates] = useState<SshCandidate[] | null>(null)
  const [wsl, setWsl] = useState<{ names?: string[]; problem?: string }>({})
  const [text, setText] = useState(initialText)
  const [marked, setMarked] = useState(0)
  const [failure, setFailure] = useState<string | null>(null)
  useEffect(() => {
    void callHost('remote.candidates', {}).then((found) => setCandidates(found ?? []))
    askHost('remote.distributions', {}).then(
      (names) => setWsl({ names }),
      (error) => setWsl({ problem: messageOf(error) }),
    )
  }, [])

  const add = async (destination: string): Promise<void> => {
    const name = nameFor(
      destination,
      remotes.map((remote) => remote.name),
    )
    try {
      await askHost('remote.add', { name, destination })
      onChosen(name, true, text)
    } catch (error) {
      setFailure(messageOf(error))
    }
  }

  const typed = text.trim().replace(/^ssh\s+/, '')
  const matches = (...words: string[]): boolean =>
    words.some((word) => word.toLowerCase().includes(typed.toLowerCase()))
  const isKnown = (word: string): boolean =>
    remotes.some(({ name, destination }) => word === name || word === destination)
  const listed: Choice[] = [
    ...remotes
      .filter(({ name, destination }) => matches(name, destination))
      .map(({ name, state }) => ({
        icon: Server,
        label: name,
        detail: <LinkMark state={state} withWords />,
        pick: () => onChosen(name, false, text),
      })),
    ...(candidates ?? [])
      .filter(({ alias, detail }) => !isKnown(alias) && matches(alias, detail))
      .map(({ alias, detail }) => ({
        icon: Server,
        label: alias,
        detail: detail !== alias && detail,
        pick: () => add(alias),
      })),
    ...(wsl.names ?? [])
      .filter((name) => !isKnown(WSL_SCHEME + name) && matches(WSL_SCHEME + name))
      .map((name) => ({
        icon: SquareTerminal,
        label: name,
        detail: 'WSL distribution',
        pick: () => add(WSL_SCHEME + name),
      })),
  ].toSorted((one, other) => Number(other.label === typed) - Number(one.label === typed))
  const asTyped: Choice[] =
    typed && !isKnown(typed) && listed[0]?.label !== typed
      ? [{ icon: ArrowRight, label: `Connect to ${typed}`, pick: () => add(typed) }]
      : []
  // What has a user or a port is a whole address, and Enter must not take a host that resembles it.
  const choices = /[@:]/.test(typed) ? [...asTyped, ...listed] : [...listed, ...asTyped]
  const chosen = choices[marked] ?? choices[0]
  const emptyNote =
    candidates && !chosen && 'The hosts in your ssh config are listed here. It names none yet.'
  const offersWsl = Boolean(wsl.names?.length)
  // Windows has a wsl.exe even without WSL, so its complaint is only for someone who asks for WSL.
  const wslNote = /^wsl/i.test(typed) && wsl.problem

  return (
    <Modal
      title={offersWsl ? 'Connect over SSH or to WSL' : 'Connect over SSH'}
      description={`Agents ${offersWsl ? 'on an SSH host' : 'there'} keep running while this machine sleeps. Your ssh config, keys and agent apply.`}
      buttons={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <RefusableButton
            variant="primary"
            refusal={chosen ? null : 'Type an address first.'}
            onClick={() => chosen?.pick()}
          >
            Connect
          </RefusableButton>
        </>
      }
    >
      <ChoiceList
        label="Host"
        placeholder="Pick a host, or type user@host:port"
        text={text}
        onText={(next) => {
          setText(next)
          setMarked(0)
          setFailure(null)
        }}
        choices={choices}
        marked={marked}
        onMark={(index) => setMarked(Math.max(0, index))}
        onSubmit={() => chosen?.pick()}
        note={failure ? <span className="tone-error">{failure}</span> : wslNote || emptyNote}
      />
    </Modal>
  )
}
