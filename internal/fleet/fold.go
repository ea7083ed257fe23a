package fleet

import (
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// foldSites keeps the first of the results that differ only in their site, and has it name the other sites.
func foldSites(results krm.Results, placed placements) krm.Results {
	type key struct {
		severity krm.Severity
		message  string
		// overrides holds those that the message names, since people name an Override after its site.
		overrides string
	}
	var folded krm.Results
	first, others := map[key]int{}, map[int][]string{}
	for _, result := range results {
		if p := placed.of(result); p != nil {
			k := key{severity: result.Severity, message: strings.NewReplacer(p.Dir(), "\x00", p.Site, "\x01").Replace(result.Message)}
			for _, o := range p.Overrides {
				if name := o.From.ID.String(); strings.Contains(result.Message, name) {
					k.overrides += name + "\n"
				}
			}
			if i, known := first[k]; known {
				others[i] = append(others[i], p.Label())
				continue
			}
			first[k] = len(folded)
		}
		folded = append(folded, result)
	}
	for i, sites := range others {
		folded[i].Message += " (and the same for " + diag.Some(sites, ", ") + ")"
	}
	return folded
}
