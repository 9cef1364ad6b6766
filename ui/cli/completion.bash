# Completion for ascemu. Commands and options come from its --help, and anything else is a file name.

_ascemu() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*[a-z]' | sort -u)
  elif [[ $before == --soc ]]; then
    choices=$("$1" run --soc none 2>&1 | sed -n 's/.*use one of//p' | tr -d ,)
  else
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _ascemu ascemu
