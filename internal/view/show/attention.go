package show

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specialize/specialize/internal/view/overview"
)

// concern holds the packages that are not ready for the same cause, as a whole rollout may be.
type concern struct {
	State    overview.State
	Reasons  []string
	Packages []string
	Sites    []*overview.Site
	// Owners holds the other sites whose addresses they hold.
	Owners []*overview.Site
}

// concernsOf returns what needs attention, the worst first. Causes that differ only in the name of their site or
// package, or in the names that Kubernetes makes up, are the same.
func concernsOf(members []member, found conflicts) []*concern {
	// A ReplicaSet's name ends in a hash, and its pods' names in five more letters. Kubernetes leaves the vowels out of both.
	madeUp := regexp.MustCompile(`-([bcdfghjklmnpqrstvwxz0-9]{6,10}|[0-9a-f]{8,10})(-[a-z0-9]{5})?\b`)
	var concerns []*concern
	byCause := map[[2]string]*concern{}
	for _, m := range members {
		if m.State == overview.Ready {
			continue
		}
		general := slices.Clone(m.Reasons)
		for i := range general {
			general[i] = madeUp.ReplaceAllString(withoutName(general[i], siteName(*m.Site), "<site>"), "-<hash>")
		}
		ofAnyPackage := slices.Clone(general)
		for i := range ofAnyPackage {
			ofAnyPackage[i] = withoutName(general[i], m.Name, "<package>")
		}
		cause := [2]string{string(m.State), strings.Join(ofAnyPackage, "\n")}
		c := byCause[cause]
		if c == nil {
			c = &concern{State: m.State, Reasons: m.Reasons, Owners: found.ownersFor(m)}
			byCause[cause], concerns = c, append(concerns, c)
		}
		c.Sites = withSite(c.Sites, m.Site)
		if !slices.Contains(c.Packages, m.Name) {
			c.Packages = append(c.Packages, m.Name)
		}
		switch {
		case slices.Equal(c.Reasons, m.Reasons):
		case len(c.Packages) == 1:
			c.Reasons = general
		default:
			c.Reasons = ofAnyPackage
		}
	}
	states := overview.States()
	slices.SortStableFunc(concerns, func(a, b *concern) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	return concerns
}

// withoutName replaces a name where it is a word of its own, so that edge1 is not found in edge10.
func withoutName(text, name, standIn string) string {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	if name == "" {
		return text
	}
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
			out.WriteString(standIn)
		}
		text = after
	}
}

// alikeWarnings groups the warnings that differ only in their names of sites, their paths and their numbers.
func alikeWarnings(o *overview.Overview) [][]string {
	isSite := map[string]bool{}
	for _, s := range o.Sites {
		isSite[s.Name] = true
	}
	var groups [][]string
	placeOf := map[string]int{}
	for _, warning := range o.Warnings {
		key := strings.Join(slices.DeleteFunc(strings.Fields(warning), func(word string) bool {
			return strings.ContainsAny(word, "0123456789/") || isSite[strings.TrimRight(word, ",;:")]
		}), " ")
		if _, known := placeOf[key]; !known {
			placeOf[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[placeOf[key]] = append(groups[placeOf[key]], warning)
	}
	return groups
}

// nearlyFull is the percentage from which a network needs attention.
const nearlyFull = 90

// fullSpace is a part of a network that has few blocks left, or none.
type fullSpace struct {
	Network string
	overview.Space
}

func fullSpaces(o *overview.Overview) []fullSpace {
	var full []fullSpace
	for _, n := range o.Networks {
		for _, s := range n.Spaces {
			if share(s.Used, s) >= nearlyFull && s.Used.Sign() > 0 {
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
