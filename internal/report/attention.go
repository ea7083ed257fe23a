package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/host"
)

// concern is the functions of one name that are not ready for the same cause, as a whole rollout may be.
type concern struct {
	Name    string
	State   host.State
	Reasons []string
	Count   int
	// Named is the first few of them.
	Named []member
}

// concernsOf returns what needs attention, the worst first. Causes that differ only in their site's name are the same.
func concernsOf(members []member) []*concern {
	const mostNamed = 10
	var concerns []*concern
	byCause := map[[3]string]*concern{}
	for _, m := range members {
		if m.State == host.Ready {
			continue
		}
		general := slices.Clone(m.Reasons)
		for i := range general {
			general[i] = strings.ReplaceAll(general[i], siteName(*m.Site), "<site>")
		}
		cause := [3]string{m.Name, string(m.State), strings.Join(general, "\n")}
		c := byCause[cause]
		if c == nil {
			c = &concern{Name: m.Name, State: m.State, Reasons: m.Reasons}
			byCause[cause], concerns = c, append(concerns, c)
		} else if !slices.Equal(c.Reasons, m.Reasons) {
			c.Reasons = general
		}
		if c.Count++; c.Count <= mostNamed {
			c.Named = append(c.Named, m)
		}
	}
	states := host.States()
	slices.SortStableFunc(concerns, func(a, b *concern) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	return concerns
}

// phrase is some of a message, and the command that it quotes next.
type phrase struct{ Text, Command string }

// phraser returns a function that splits a message. Any other backtick may be part of a name, and stays.
func phraser() func(message string) []phrase {
	quoted := regexp.MustCompile("`((?:kubectl|kpt|specialize) [^`]+)`")
	return func(message string) (phrases []phrase) {
		from := 0
		for _, at := range quoted.FindAllStringSubmatchIndex(message, -1) {
			phrases, from = append(phrases, phrase{message[from:at[0]], message[at[2]:at[3]]}), at[1]
		}
		return append(phrases, phrase{Text: message[from:]})
	}
}
