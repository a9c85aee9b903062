import { CornerLeftUp, Folder } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import type { FolderListing } from '../../shared/protocol/methods'
import { askHost } from '../host/connection'
import { isReachable, onHost, shortFolder } from '../host/per-host'
import { hostState, useHost } from '../host/store'
import { Button } from '../ui/button'
import { type Choice, ChoiceList } from '../ui/choice-list'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'

/** More would only slow the list down; typing narrows it. */
const MAX_SHOWN = 300

type Listed = { listing?: FolderListing; failure?: string }

function fromHome(typed: string): string {
  return /^(\/|~(\/|$))/.test(typed) ? typed : `~/${typed}`
}

/** `~/src/ap` lists `~/src/`, narrowed to names that hold `ap`. */
function splitTyped(typed: string): { folder: string; partial: string } {
  const path = typed === '~' ? '~/' : fromHome(typed)
  const nameAt = path.lastIndexOf('/') + 1
  return { folder: path.slice(0, nameAt), partial: path.slice(nameAt) }
}

/** Best match first. Hidden folders show once a dot is typed. */
function matching(names: string[], partial: string): string[] {
  const wanted = partial.toLowerCase()
  const rank = (name: string): number =>
    name === partial ? -1 : name.toLowerCase().indexOf(wanted)
  return names
    .filter((name) => name.toLowerCase().includes(wanted))
    .filter((name) => partial.startsWith('.') || !name.startsWith('.'))
    .toSorted((one, other) => rank(one) - rank(other))
}

/** Empty until the answer for this very folder has come. It asks again after a reconnect. */
function useListing(host: string, path: string): Listed {
  const canAsk = useHost((state) => isReachable(state, host))
  const [listed, setListed] = useState<Listed & { path?: string }>({})
  useEffect(() => {
    if (!canAsk) return
    let isWanted = true
    askHost('folder.list', { host, path }).then(
      (listing) => isWanted && setListed({ path, listing }),
      (error) => isWanted && setListed({ path, failure: messageOf(error) }),
    )
    return () => {
      isWanted = false
    }
  }, [host, path, canAsk])
  if (!canAsk) return { failure: `${host} is not connected. Its folders show when it is back.` }
  return listed.path === path ? listed : {}
}

function noteOn(listing: FolderListing | undefined, found: number, partial: string): string | null {
  if (!listing) return 'Listing…'
  if (listing.truncated || found > MAX_SHOWN) return 'Not all folders are listed. Type a name.'
  if (found > 0) return null
  return partial ? `No folder here matches “${partial}”.` : 'No folders inside this one.'
}

interface RemoteFolderProps {
  host: string
  choose(folder: string): Promise<unknown>
  children?: ReactNode
}

export function RemoteFolderDialog({ host, choose, children }: RemoteFolderProps): ReactNode {
  const [text, setText] = useState('~/')
  const [marked, setMarked] = useState(-1)
  const [refusal, setRefusal] = useState<string | null>(null)
  const { folder, partial } = splitTyped(text)
  const { listing, failure } = useListing(host, folder)

  const type = (typed: string): void => {
    setText(typed)
    setMarked(splitTyped(typed).partial ? 0 : -1)
    setRefusal(null)
  }
  const open = async (): Promise<void> => {
    try {
      // Listing it proves that it is a folder, and spells its path out.
      const { path } = await askHost('folder.list', { host, path: fromHome(text) })
      closeDialog()
      await choose(path)
    } catch (error) {
      setRefusal(messageOf(error))
    }
  }

  const names = matching(listing?.folders ?? [], partial)
  const choices: Choice[] = names
    .slice(0, MAX_SHOWN)
    .map((name) => ({ icon: Folder, label: name, pick: () => type(`${folder}${name}/`) }))
  if (listing?.parent && !partial) {
    const parent = shortFolder(hostState(), { host, cwd: listing.parent }).replace(/\/?$/, '/')
    choices.unshift({ icon: CornerLeftUp, label: '..', detail: parent, pick: () => type(parent) })
  }
  const problem = refusal ?? failure

  return (
    <Modal
      title={`Choose a folder${onHost(host)}`}
      description="Click or type your way to it. Enter goes into the marked folder, or opens the path above."
      ignoresOutside
      buttons={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button variant="primary" onClick={open}>
            Open this folder
          </Button>
        </>
      }
    >
      <ChoiceList
        label="Folder"
        placeholder="~/"
        text={text}
        onText={type}
        choices={choices}
        marked={marked}
        onMark={setMarked}
        onSubmit={open}
        note={
          problem ? (
            <span className="tone-error">{problem}</span>
          ) : (
            noteOn(listing, names.length, partial)
          )
        }
      />
      {children}
    </Modal>
  )
}
