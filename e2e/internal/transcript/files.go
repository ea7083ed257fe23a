package transcript

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

var fileComment = regexp.MustCompile(`^# (\S+\.\w+|\S*Kptfile)$`)

// fileCommand returns the command that does what a reader would do with a block that starts with the name of a file, as a
// comment. A diff block is an edit of that file, and any other block is all of its text.
func fileCommand(language string, block []string) (text string, isFile bool) {
	if len(block) == 0 || !fileComment.MatchString(block[0]) {
		return "", false
	}
	name := strings.TrimPrefix(block[0], "# ")
	file := quoted(name)
	if language != "diff" {
		content := quoted(strings.Join(block[1:], "\n") + "\n")
		return fmt.Sprintf("mkdir -p %s && printf %%s %s > %s", quoted(path.Dir(name)), content, file), true
	}
	before, after := sidesOf(block[1:])
	return fmt.Sprintf(`text=$(cat %[1]s)$'\n' && [[ $text == *%[2]s* ]] && text=${text/%[2]s/%[3]s} && printf %%s "$text" > %[1]s`,
		file, quoted(before), quoted(after)), true
}

// sidesOf returns the lines of a diff as they are before and after it.
func sidesOf(lines []string) (before, after string) {
	for _, line := range lines {
		mark, text := " ", "\n"
		if line != "" {
			mark, text = line[:1], line[1:]+"\n"
		}
		if mark != "+" {
			before += text
		}
		if mark != "-" {
			after += text
		}
	}
	return before, after
}

// quoted returns text as one word for bash, of which no part is a pattern.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
