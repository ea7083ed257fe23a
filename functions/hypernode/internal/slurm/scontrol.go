package slurm

import (
	"slices"
	"strconv"
	"strings"
)

// withoutEmptyLists drops what scontrol prints for a switch or a block with no nodes. In topology.conf that is a mistake.
func withoutEmptyLists(line string) string {
	if !strings.Contains(line, " Level=") && !strings.Contains(line, " BlockIndex=") {
		return line
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(line), func(word string) bool {
		return word == "Nodes=" || word == "Switches="
	}), " ")
}

// takePrinted applies the keys that only `scontrol show topology` has, given in lower case, and reports whether they are sound.
func (f *file) takePrinted(e *entry, printed map[string]pair) bool {
	numbers := map[string]int{}
	for _, key := range [...]string{"level", "blockindex", "blocksize"} {
		if p, has := printed[key]; has {
			n, err := strconv.ParseUint(p.value, 10, 31)
			if err != nil {
				f.failf(e.line, "%s is %.20q, which is no number; give the output of `scontrol show topology` as it is", p.key, p.value)
				return false
			}
			numbers[key] = int(n)
		}
	}
	index, indexed := numbers["blockindex"]
	_, sized := numbers["blocksize"]
	_, aggregated := printed["aggregatedblock"]
	switch {
	case sized && !indexed:
		f.failf(e.line, "the key BlockSize stands only beside BlockIndex, as scontrol prints it; in topology.conf write BlockSizes")
		return false
	case numbers["level"] > 0 && e.nodes != "" && e.children == "":
		f.failf(e.line, "switch %s has Level=%d and no Switches; give the whole output of `scontrol show topology`", e.name, numbers["level"])
		return false
	case numbers["level"] > 0:
		e.nodes = "" // those of all the leaves below it
	case aggregated && f.reordered && !f.incomplete:
		f.failf(e.line, "the blocks above are not in the order of their BlockIndex from 0, which decides what is aggregated; "+
			"give the whole output of `scontrol show topology`, unsorted")
		return false
	case indexed && !aggregated:
		f.reordered = f.reordered || index != len(f.blocks)
	}
	// Each size is printed with its blocks, the least first. An older controller gives 0.
	if size := printed["blocksize"].value; numbers["blocksize"] > 0 && !slices.Contains(f.sizes, size) {
		f.sizes = append(f.sizes, size)
	}
	return true
}
