// Runs on Windows. `name` prints the host's usual pipe. `security` prints who may open it, in SDDL.
import koffi from 'koffi'
import { statePaths } from '../../../../src/main/platform/paths'

const READ_CONTROL = 0x20000
const OPEN_EXISTING = 3
const OWNER_AND_ACCESS_LIST = 0x5
const SDDL_REVISION = 1

function securityOf(pipe: string): string {
  const [kernel, security] = [koffi.load('kernel32.dll'), koffi.load('advapi32.dll')]
  const open = kernel.func(
    'void *CreateFileW(str16, uint32, uint32, void *, uint32, uint32, void *)',
  )
  const read = security.func('int GetKernelObjectSecurity(void *, uint32, void *, uint32, void *)')
  const spell = security.func(
    'int ConvertSecurityDescriptorToStringSecurityDescriptorW(void *, uint32, uint32, _Out_ str16 *, void *)',
  )
  const handle = open(pipe, READ_CONTROL, 0, null, OPEN_EXISTING, 0, null)
  const [descriptor, text] = [Buffer.alloc(4096), ['']]
  read(handle, OWNER_AND_ACCESS_LIST, descriptor, descriptor.length, Buffer.alloc(4))
  spell(descriptor, SDDL_REVISION, OWNER_AND_ACCESS_LIST, text, null)
  return text.join('')
}

const { socket } = statePaths(process.env)
process.stdout.write(process.argv[2] === 'name' ? socket : securityOf(socket))
