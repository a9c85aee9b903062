import { followTheme } from '../theme/theme'
import '../app/app.css'
import { type FormEvent, type ReactNode, useState } from 'react'
import { createRoot } from 'react-dom/client'
import icon from '../../../resources/icons/icon.svg'
import { pair, wasRevoked } from '../browser/own-device'
import { useRequest } from '../ui/use-request'

function PairingPage({ failure }: { failure: string | null }): ReactNode {
  const [typed, setTyped] = useState('')
  const { run, isBusy, problem } = useRequest()
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    // The whole link may have been pasted.
    run(() => pair(typed.replace(/.*#code=/, '')).then(() => location.reload()))
  }
  return (
    <main className="startup-page">
      <img src={icon} alt="" width={48} height={48} />
      <h1>{wasRevoked() ? 'This device is no longer paired' : 'Pair this device'}</h1>
      <p className="prose">
        In Reprise, open Settings and then Devices, or run <code>reprise web pair</code>. Scan the
        QR code, or type the code here.
      </p>
      <form className="line pairing-form" onSubmit={submit}>
        <input
          className="field"
          aria-label="Code"
          placeholder="XXXX-XXXX-XXXX"
          autoCapitalize="characters"
          autoComplete="off"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button type="submit" className="button primary" disabled={isBusy || !typed.trim()}>
          Pair
        </button>
      </form>
      {problem ||
        (failure && !typed && (
          <p className="prose tone-error" role="alert">
            {failure}
          </p>
        ))}
    </main>
  )
}

export function showPairingPage(failure: string | null): void {
  followTheme()
  const root = document.getElementById('root')
  if (root) createRoot(root).render(<PairingPage failure={failure} />)
}
