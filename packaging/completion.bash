# Bash completion for the spvslim programs. The flags come from each program's --help.

# A flag that needs a value is listed with its "=".
_spvslim_flags() {
    "$1" --help 2>/dev/null | sed -n 's/^  \(-[^ =[]*=\{0,1\}\).*/\1/p'
}

# The help names ranges, such as "vulkan1.0 to vulkan1.4".
_spvslim_environments() {
    "${1/%-as/-val}" --help 2>/dev/null | awk '
        /^  -/ { inside = /--target-env/ }
        inside {
            for (i = 1; i <= NF; i++) {
                word = $i
                sub(/[,.]$/, "", word)
                if (word ~ /^[a-z]+[0-9]\.[0-9]/) {
                    stem = substr(word, 1, length(word) - 1)
                    last = substr(word, length(word)) + 0
                    for (minor = before == "to" ? first : last; minor <= last; minor++)
                        print stem minor
                    first = last + 1
                }
                before = word
            }
        }'
}

# With no reply, bash offers file names.
_spvslim() {
    local program=${1/#\~/$HOME} word=$2 flag=$3 choices=

    # Bash breaks words at "=".
    if [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $word == = ]]; then
        word=
    fi

    if [[ $flag == --target-env ]]; then
        choices=$(_spvslim_environments "$program")
    elif [[ $flag == --keep ]]; then
        choices=$("$program" --help 2>/dev/null | sed -n 's/^  --keep=\([^ ]*\).*/\1/p' | tr , ' ')
    elif [[ $word == -* ]]; then
        choices=$(_spvslim_flags "$program")
    fi

    COMPREPLY=($(compgen -W "$choices" -- "$word"))
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -o default -F _spvslim spvslim spvslim-val spvslim-dis spvslim-as spvslim-link
