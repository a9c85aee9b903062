// Tasks' worktrees lie beside their repository, where its tools and searches do not see them.

export function tasksFolderOf(repository: string): string {
  return `${repository}.tasks`
}

/** The repository of a folder in a task's worktree, by its path alone: the worktree may have gone. */
export function repositoryOfTask(folder: string): string | null {
  return /^(.*[^\\/])\.tasks[\\/]./s.exec(folder)?.[1] ?? null
}
