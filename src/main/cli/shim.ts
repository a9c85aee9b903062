// Run by resources/host/shell/launch.sh as `shim.cjs PID PROGRAM ARGS…`. It is a bundle of its own
// because the user waits for it before every agent that they type.
import { replyForSh, requestLaunch } from './launch-request'

const [pid, ...argv] = process.argv.slice(2)

void requestLaunch(Number(pid), argv).then((attach) => {
  if (attach) process.stdout.write(replyForSh(attach))
})
