package krm

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// assignItems pairs old and new items by name, or by value, so that a comment stays with its item; others pair by place.
func assignItems(to, from *yaml.Node) {
	// Where items come or go, the places of the others shift, so those without a name are known by their content.
	shifts := len(to.Content) != len(from.Content)
	places, taken := pairByKey(to.Content, from.Content, shifts)
	items := make([]*yaml.Node, len(from.Content))
	next := 0 // the old place behind that of the last pair
	for i, item := range from.Content {
		if !shifts {
			next = i
		}
		place := places[i]
		if place < 0 && next < len(to.Content) && !taken[next] && nameOfItem(item)+nameOfItem(to.Content[next]) == "" {
			place = next
		}
		items[i] = item
		if place >= 0 {
			assign(to.Content[place], item, true)
			items[i] = to.Content[place]
			taken[place] = true
			next = place + 1
		}
	}
	to.Content = items
}

// pairByKey returns for each new item the place of the old one with its key, or -1, and which old ones have a pair.
func pairByKey(old, now []*yaml.Node, byContent bool) (places []int, taken []bool) {
	free := map[itemKey]int{}
	for i, item := range slices.Backward(old) {
		free[keyOfItem(item, byContent)] = i
	}
	delete(free, itemKey{})
	places, taken = make([]int, len(now)), make([]bool, len(old))
	for i, item := range now {
		key := keyOfItem(item, byContent)
		places[i] = -1
		if place, found := free[key]; found {
			places[i] = place
			taken[place] = true
			delete(free, key)
		}
	}
	return places, taken
}

// itemKey is what a list's item is known by. It is zero for one that only has its place.
type itemKey struct {
	name string
	sum  uint64
}

func keyOfItem(item *yaml.Node, byContent bool) itemKey {
	name := nameOfItem(item)
	if name == "" && byContent {
		return itemKey{sum: unorderedSum(item)}
	}
	return itemKey{name: name}
}

func nameOfItem(item *yaml.Node) string { return text(item) + text(child(item, "name")) }

// unorderedSum is like fingerprint, except that the order of keys plays no part. A JSON patch sorts them.
func unorderedSum(n *yaml.Node) uint64 {
	if n.Kind == yaml.ScalarNode {
		return fingerprint(n)
	}
	sum := uint64(n.Kind)
	for i, c := range n.Content {
		if n.Kind == yaml.SequenceNode {
			sum = sum*31 + unorderedSum(c)
		} else if i%2 == 1 {
			sum += hashNode(unorderedSum(c), n.Content[i-1])
		}
	}
	return sum
}
