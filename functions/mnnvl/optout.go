package mnnvl

import (
	"fmt"
	"slices"
)

// The dialects differ in which places count, so an opt-out that is translated in its place can lose its meaning.
// These rules read a set's spots as its author wrote them.

// optOut returns the key under which a place opts out in any dialect, or "".
func (m marks) optOut() string {
	key := ""
	for _, d := range dialects {
		if m[d.key].text == d.off {
			key = d.key
		}
	}
	return key
}

// optOutIn returns the spot and the key that opt a clique out. The key is empty if nothing does.
func (c clique) optOutIn(spots []spot) (int, string) {
	if spots[0].marks.optOut() == autoKey {
		return 0, autoKey // no clique overrules this one
	}
	for _, i := range []int{c.own, c.scalingGroup, 0} {
		if len(spots[i].marks) > 0 {
			return i, spots[i].marks.optOut()
		}
	}
	return 0, ""
}

// liftOptOuts opts the set out if all its GPU cliques are, in a dialect that reads only the set.
func (a *admission) liftOptOuts(written []spot) {
	key, off := a.dialect.key, a.dialect.off
	if a.dialect.grouped() || len(written[0].marks) > 0 || a.before != nil && a.before.marks[place{}][key].text != off {
		return
	}
	withGPUs := slices.DeleteFunc(slices.Clone(a.cliques), func(c clique) bool { return !c.injectable })
	staysIn := func(c clique) bool {
		_, by := c.optOutIn(written)
		return by == ""
	}
	if len(withGPUs) > 0 && !slices.ContainsFunc(withGPUs, staysIn) {
		a.spots[0].marks = marks{key: {text: off}}
	}
}

// lostOptOuts returns, by spot and key, a fault for each opt-out whose clique Grove would enrol all the same.
func (a *admission) lostOptOuts(written []spot) map[int]map[string]string {
	lost, d := map[int]map[string]string{}, a.dialect
	for _, c := range a.cliques {
		i, key := c.optOutIn(written)
		if key == "" || !c.injectable || !a.enrolled(c) || lost[i] != nil {
			continue
		}
		why := "another annotation enrols it; remove one of the two"
		if i > 0 && !d.grouped() {
			why = fmt.Sprintf("only the set's own annotation counts, so Grove would enrol it with the set; "+
				"write %s: %q on the set, move the clique to a set of its own, or remove this annotation", d.key, d.off)
		}
		lost[i] = map[string]string{key: fmt.Sprintf("is %s, which opts clique %s out, but in the %s dialect %s",
			written[i].marks.show(key), a.spots[c.own].name, d.name, why)}
	}
	return lost
}
