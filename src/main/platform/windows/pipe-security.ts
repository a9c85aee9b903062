// Who owns a named pipe, and who may open it.
import { call, closing, type Handle, lastError } from './system-calls'

const THIS_PROCESS = -1
const TOKEN_QUERY = 0x8
const TOKEN_USER = 1
const RIGHTS = { readSecurity: 0x20000, writeAccessList: 0x40000, writeOwner: 0x80000 }
const ALL_FILE_RIGHTS = 0x1f01ff
const OPEN_EXISTING = 3
/** The pipe's server may learn who opened it, but cannot act as them. */
const IDENTIFY_ONLY = 0x110000
const PARTS = { owner: 0x1, accessList: 0x4 }
/** The descriptor holds its parts itself, and has an access list. */
const SELF_RELATIVE_WITH_LIST = 0x8004
const HEADER_BYTES = 20
const PIPE_BUSY = 231

function sidAt(bytes: Buffer, at: number): Buffer {
  return bytes.subarray(at, at + 8 + 4 * bytes.readUInt8(at + 1))
}

function ownSid(): Buffer {
  const [token, user, length] = [Buffer.alloc(8), Buffer.alloc(256), Buffer.alloc(4)]
  const isRead =
    call('OpenProcessToken', THIS_PROCESS, TOKEN_QUERY, token) &&
    closing(token.readInt32LE(), (handle) =>
      call('GetTokenInformation', handle, TOKEN_USER, user, user.length, length),
    )
  if (!isRead) throw new Error(`Windows did not say who this user is (error ${lastError()}).`)
  // The SID follows a pointer to it and its attributes.
  return sidAt(user, 16)
}

/** A security descriptor by which this SID owns an object, and nobody else has any right to it. */
function descriptorFor(sid: Buffer): Buffer {
  const header = Buffer.alloc(HEADER_BYTES)
  header.writeUInt8(1, 0)
  header.writeUInt16LE(SELF_RELATIVE_WITH_LIST, 2)
  header.writeUInt32LE(HEADER_BYTES, 4)
  header.writeUInt32LE(HEADER_BYTES + sid.length, 16)
  // The list's revision, size and count, then one entry: "allow", its size and its rights.
  const list = Buffer.alloc(16)
  list.writeUInt8(2, 0)
  list.writeUInt16LE(list.length + sid.length, 2)
  list.writeUInt16LE(1, 4)
  list.writeUInt16LE(8 + sid.length, 10)
  list.writeUInt32LE(ALL_FILE_RIGHTS, 12)
  return Buffer.concat([header, sid, list, sid])
}

/** Opening a pipe connects to it. The answer is `busy` while its server has no free instance. */
export function openPipe(name: string, rights = RIGHTS.readSecurity): Handle | 'busy' | null {
  const handle = call('CreateFileW', name, rights, 0, null, OPEN_EXISTING, IDENTIFY_ONLY, 0)
  if (handle !== -1) return handle
  return lastError() === PIPE_BUSY ? 'busy' : null
}

/** Windows lets nobody but an administrator make another account an object's owner. */
export function isOwnPipe(handle: Handle): boolean {
  const [descriptor, length] = [Buffer.alloc(256), Buffer.alloc(4)]
  if (!call('GetKernelObjectSecurity', handle, PARTS.owner, descriptor, descriptor.length, length))
    return false
  const ownerAt = descriptor.readUInt32LE(4)
  return ownerAt > 0 && sidAt(descriptor, ownerAt).equals(ownSid())
}

/** Node makes a pipe that every account may open for reading. All instances share one descriptor. */
export function keepPipeToThisUser(name: string): void {
  const handle = openPipe(name, RIGHTS.readSecurity | RIGHTS.writeAccessList | RIGHTS.writeOwner)
  const descriptor = descriptorFor(ownSid())
  const isSet =
    typeof handle === 'number' &&
    closing(handle, () =>
      call('SetKernelObjectSecurity', handle, PARTS.owner | PARTS.accessList, descriptor),
    )
  if (!isSet) throw new Error(`${name} could not be closed to other users (error ${lastError()}).`)
}
