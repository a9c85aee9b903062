/** Longer than the gap between two keys of a word. */
const TYPING_LASTS_MS = 500

/** Whether any viewer is typing, so that work in the background can keep out of the way. */
export class Typing {
  private lastKeyAt = Number.NEGATIVE_INFINITY

  noteKey(): void {
    this.lastKeyAt = performance.now()
  }

  get isUnderWay(): boolean {
    return performance.now() - this.lastKeyAt < TYPING_LASTS_MS
  }
}
