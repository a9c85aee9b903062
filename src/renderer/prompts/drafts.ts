// Prompts that the user has typed and the host has not taken. They outlast Esc, a failure and a reboot.
import { create } from 'zustand'
import { type PaneId, randomId } from '../../shared/protocol/pane'
import { showError } from '../base/toast-store'

const STORE = 'drafts'
/** Sweeps up after panes that have gone. */
const KEPT_MS = 90 * 24 * 3_600_000

export interface Draft {
  key: string
  text: string
  /** New with each change. The host queues an id once, so a send whose answer was lost can be repeated. */
  promptId: string
  at: number
}

export const BROADCAST_DRAFT = 'broadcast'

/** The inbox's reply box and the pane's composer share it, so neither can strand a text. */
export function promptDraftKey(paneId: PaneId): string {
  return `prompt:${paneId}`
}

export function editDraftKey(paneId: PaneId, promptId: string): string {
  return `edit:${paneId}:${promptId}`
}

export const useDrafts = create<Record<string, Draft>>(() => ({}))

export function useDraft(key: string): Draft | undefined {
  return useDrafts((drafts) => drafts[key])
}

function resultOf<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })
}

// Not localStorage, which Chromium writes to the disk only seconds later.
const opening = indexedDB.open(STORE)
opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: 'key' })
const database = resultOf(opening)

function tellUnsaved(cause: unknown): void {
  showError(`What you type here cannot be saved, and is lost when Reprise quits (${cause}).`)
}

function write(change: (store: IDBObjectStore) => void): void {
  database
    .then((opened) => {
      const transaction = opened.transaction(STORE, 'readwrite', { durability: 'strict' })
      transaction.onabort = () => tellUnsaved(transaction.error)
      change(transaction.objectStore(STORE))
    })
    .catch(tellUnsaved)
}

export function setDraft(key: string, text: string): void {
  const draft = { key, text, promptId: randomId('q'), at: Date.now() }
  useDrafts.setState({ [key]: draft })
  write((store) => store.put(draft))
}

/** Leaves alone a draft that has been typed in since. */
export function removeDraft({ key, promptId }: Draft): void {
  const { [key]: current, ...others } = useDrafts.getState()
  if (current?.promptId !== promptId) return
  useDrafts.setState(others, true)
  write((store) => store.delete(key))
}

export async function loadDrafts(): Promise<void> {
  const store = (await database).transaction(STORE).objectStore(STORE)
  const stored = await resultOf<Draft[]>(store.getAll())
  useDrafts.setState((typed) => ({
    ...Object.fromEntries(stored.map((draft) => [draft.key, draft])),
    ...typed,
  }))
  for (const draft of stored) if (Date.now() - draft.at > KEPT_MS) removeDraft(draft)
}
