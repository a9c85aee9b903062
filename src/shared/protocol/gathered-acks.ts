/** By then an echo has been drawn. */
const WAIT_MS = 10
/** More than an echo, even that of an agent which redraws its input box. */
const AT_ONCE_BYTES = 4 * 1024

/** Holds back the acknowledgement of an echo, which would wake the host while the echo is drawn. */
export class GatheredAcks {
  private bytes = 0
  private timer?: ReturnType<typeof setTimeout>

  constructor(private readonly send: (bytes: number) => void) {}

  add(bytes: number): void {
    this.bytes += bytes
    if (this.bytes >= AT_ONCE_BYTES) this.flush()
    else this.timer ??= setTimeout(() => this.flush(), WAIT_MS)
  }

  drop(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.bytes = 0
  }

  private flush(): void {
    const { bytes } = this
    this.drop()
    this.send(bytes)
  }
}
