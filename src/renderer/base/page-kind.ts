// For the parts that the workspace and the page for a phone share.

export function markAsPhonePage(): void {
  document.documentElement.classList.add('phone')
}

export function isPhonePage(): boolean {
  return document.documentElement.classList.contains('phone')
}
