// Package transcript reads the terminal sessions in a Markdown page, runs them, and compares what they print with what
// the page shows.
//
// A session is a ```console block. A command starts with "$ ", and goes on after a backslash or to the end of a
// here-document; the lines up to the next command are its output. Any other block whose first line is a comment with the
// name of a file is the text of that file, or as a ```diff block an edit of it.
package transcript

import (
	"fmt"
	"regexp"
	"strings"
)

// Command is one command of a page.
type Command struct {
	// Line is where it starts, from 1.
	Line int
	Text string
	// Shown is the output that the page gives for it.
	Shown []string
}

var hereDocument = regexp.MustCompile(`(?:^|[^<])<<-?\s*['"]?(\w+)['"]?`)

// Parse returns the commands of a page in order.
func Parse(page string) ([]Command, error) {
	var commands []Command
	lines := strings.Split(strings.ReplaceAll(page, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		indent, language, opens := strings.Cut(strings.TrimRight(lines[i], " "), "```")
		if !opens || strings.TrimSpace(indent) != "" {
			continue
		}
		first := i + 1
		var block []string
		for i++; i < len(lines) && strings.TrimRight(lines[i], " ") != indent+"```"; i++ {
			block = append(block, strings.TrimPrefix(lines[i], indent))
		}
		if i == len(lines) {
			return nil, fmt.Errorf("line %d: the block is never closed", first)
		}
		if language != "console" {
			if text, isFile := fileCommand(language, block); isFile {
				commands = append(commands, Command{Line: first + 1, Text: text})
			}
			continue
		}
		found, err := parseBlock(block, first+1)
		if err != nil {
			return nil, err
		}
		commands = append(commands, found...)
	}
	return commands, nil
}

func parseBlock(lines []string, firstLine int) ([]Command, error) {
	var commands []Command
	for i := 0; i < len(lines); i++ {
		text, isCommand := strings.CutPrefix(lines[i], "$ ")
		if !isCommand {
			if len(commands) == 0 {
				return nil, fmt.Errorf("line %d: a console block starts with a command after `$ `; use another kind of block for plain text", firstLine+i)
			}
			last := &commands[len(commands)-1]
			last.Shown = append(last.Shown, lines[i])
			continue
		}
		c := Command{Line: firstLine + i, Text: text}
		take := func() { i++; c.Text += "\n" + lines[i] }
		for strings.HasSuffix(c.Text, `\`) && i+1 < len(lines) {
			take()
		}
		if here := hereDocument.FindStringSubmatch(c.Text); here != nil {
			for lines[i] != here[1] {
				if i+1 == len(lines) {
					return nil, fmt.Errorf("line %d: the here-document lacks its last line, %s", c.Line, here[1])
				}
				take()
			}
		}
		commands = append(commands, c)
	}
	return commands, nil
}

// Check compares a run with the page. The command must succeed unless the page shows "error:". If the page shows any
// output it shows all of it, where "..." stands for any text within a line, and alone on a line for any lines.
func (c Command) Check(r Result) error {
	shown := strings.TrimRight(strings.Join(c.Shown, "\n"), " \n")
	if r.Code != 0 && !strings.Contains(strings.ToLower(shown), "error:") {
		return fmt.Errorf("$ %s\nexited %d, and printed:\n%s", c.Text, r.Code, r.Output)
	}
	if shown == "" {
		return nil
	}
	var pattern strings.Builder
	for line := range strings.SplitSeq(shown, "\n") {
		line = strings.TrimRight(line, " \t")
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`) + `[ \t]*\n`)
		}
	}
	if !regexp.MustCompile(`\A` + pattern.String() + `\s*\z`).MatchString(r.Output + "\n") {
		return fmt.Errorf("$ %s\nis shown to print:\n%s\n\nbut printed:\n%s", c.Text, shown, r.Output)
	}
	return nil
}
