# zsh reads this through ZDOTDIR. It hands back to the user's own files.
if [[ -n ${REPRISE_ZDOTDIR-} ]]; then ZDOTDIR=$REPRISE_ZDOTDIR; else unset ZDOTDIR; fi
[[ ! -o interactive ]] || source "$REPRISE_INTEGRATION/shell/integration.zsh"
[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || source "${ZDOTDIR:-$HOME}/.zshenv"
