package sheet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

// cellsOf returns all that a file's table says, or its error.
func cellsOf(text string) string {
	score := func(headings []string) int {
		return len(slices.DeleteFunc(slices.Clone(headings), func(heading string) bool { return Key(heading) != "site" && Key(heading) != "ip" }))
	}
	table, err := Read(krm.File{Path: "f.csv", Data: []byte(text)}, func(heading string) string { return heading }, score)
	if table == nil || err != nil {
		return fmt.Sprint(err)
	}
	var cells []string
	for _, row := range table.Rows {
		for _, cell := range row.Cells() {
			cells = append(cells, cell.String(), cell.Text())
		}
	}
	return fmt.Sprintf("%q %v", cells, table.Err())
}

func FuzzLineEndsAndAByteOrderMarkChangeNothing(f *testing.F) {
	for _, seed := range []string{
		"site,ip\na,10.0.0.1\n", "Our sites\n\nsite;ip\n\"a\nb\";x\n;\n", "sep=;\nsite;ip\na;b;c\n", "site\tip\n\"a\t\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := cellsOf(text)
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") || strings.HasPrefix(text, "PK") {
			return
		}
		assert.Equal(t, cellsOf("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), want)
	})
}
