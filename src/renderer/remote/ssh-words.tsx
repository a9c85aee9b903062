import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'
import { signInAddress } from './sign-in-address'

/** ssh's words are a server's, so they stay text: an address is there to copy, not to click. */
export function SshWords({ words }: { words: string }): ReactNode {
  const address = signInAddress(words)
  return (
    <>
      <p className="inset prose ssh-words">{words}</p>
      {address && (
        <div className="buttons">
          <Button onClick={() => copyAndSay(address, 'Address')}>Copy address</Button>
        </div>
      )}
    </>
  )
}
