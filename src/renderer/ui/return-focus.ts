// Where the keyboard goes once a dialog, menu or field has finished with it.
let focusHome = (): void => {}

export function setFocusHome(focus: () => void): void {
  focusHome = focus
}

export function returnFocus(): void {
  focusHome()
}
