package show

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specialize/specialize/internal/view/overview"
)

// concern holds the functions of one name that are not ready for the same cause, as a whole rollout may be.
type concern struct {
	Name    string
	State   overview.State
	Reasons []string
	Count   int
	// Named is the first few of them.
	Named []member
	// Owners holds the other sites whose addresses they hold.
	Owners []*overview.Site
}

// concernsOf returns what needs attention, the worst first. Causes that differ only in their site's name, or in the names
// that Kubernetes makes up, are the same.
func concernsOf(members []member, found conflicts) []*concern {
	const mostNamed = 10
	// A ReplicaSet's name ends in a hash, and its pods' names in five more letters. Kubernetes leaves the vowels out of both.
	madeUp := regexp.MustCompile(`-([bcdfghjklmnpqrstvwxz0-9]{6,10}|[0-9a-f]{8,10})(-[a-z0-9]{5})?\b`)
	var concerns []*concern
	byCause := map[[3]string]*concern{}
	for _, m := range members {
		if m.State == overview.Ready {
			continue
		}
		general := slices.Clone(m.Reasons)
		for i := range general {
			general[i] = madeUp.ReplaceAllString(withoutName(general[i], siteName(*m.Site)), "-<hash>")
		}
		cause := [3]string{m.Name, string(m.State), strings.Join(general, "\n")}
		c := byCause[cause]
		if c == nil {
			c = &concern{Name: m.Name, State: m.State, Reasons: m.Reasons, Owners: found.ownersFor(m)}
			byCause[cause], concerns = c, append(concerns, c)
		} else if !slices.Equal(c.Reasons, m.Reasons) {
			c.Reasons = general
		}
		c.Count++
		if c.Count <= mostNamed {
			c.Named = append(c.Named, m)
		}
	}
	states := overview.States()
	slices.SortStableFunc(concerns, func(a, b *concern) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	return concerns
}

// withoutName replaces a site's name where it is a word of its own, so that edge1 is not found in edge10.
func withoutName(text, name string) string {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, name)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		previous, _ := utf8.DecodeLastRuneInString(out.String())
		next, _ := utf8.DecodeRuneInString(after)
		if isLetter(previous) || isLetter(next) {
			out.WriteString(name)
		} else {
			out.WriteString("<site>")
		}
		text = after
	}
}

// fullSpace is a part of a network that has no block left.
type fullSpace struct {
	Network string
	overview.Space
}

func fullSpaces(o *overview.Overview) []fullSpace {
	var full []fullSpace
	for _, n := range o.Networks {
		for _, s := range n.Spaces {
			if s.Free.Sign() == 0 && s.Used.Sign() > 0 {
				full = append(full, fullSpace{n.Name, s})
			}
		}
	}
	return full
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
