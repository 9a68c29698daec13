# Turns a program's --help into its man page. Takes the variables program, version and programs.
#
# The help is a summary line, usage lines, some prose, and then groups of flags under headings.

function escaped(text) {
    gsub(/\\/, "&e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function trimmed(text) {
    sub(/^ +/, "", text)
    return text
}

function enter(name) {
    if (section != name)
        print ".SH " name
    section = name
}

NR == 1 {
    print ".TH " toupper(program) " 1 \"\" \"spvslim " version "\" \"User Commands\""
    print ".nh\n.ad l"
    enter("NAME")
    sub(/\.$/, "")
    print program " \\- " tolower(substr($0, 1, 1)) substr($0, 2)
    next
}

/^$/ { next }

/^Usage:/ || (section == "SYNOPSIS" && /^ /) {
    enter("SYNOPSIS")
    sub(/^Usage:/, "")
    print escaped(trimmed($0)) "\n.br"
    next
}

/^[^ ].*:$/ {
    enter("OPTIONS")
    print ".SS " substr($0, 1, length($0) - 1)
    next
}

/^  -/ {
    line = trimmed($0)
    gap = index(line "  ", "  ")
    print ".TP\n\\fB" escaped(substr(line, 1, gap - 1)) "\\fR"
    if (gap < length(line))
        print escaped(trimmed(substr(line, gap)))
    next
}

{
    if (section == "SYNOPSIS")
        enter("DESCRIPTION")
    print escaped(trimmed($0))
}

END {
    if (section != "OPTIONS") {
        print "error: " program " --help listed no flags" > "/dev/stderr"
        exit 1
    }
    enter("EXIT STATUS")
    print "0 on success, and 1 on any refusal. Messages go to standard error."
    enter("SEE ALSO")
    count = split(programs, names, " ")
    for (i = 1; i <= count; i++)
        if (names[i] != program)
            print ".BR " names[i] " (1),"
    print "and the manual under share/doc/spvslim."
}
