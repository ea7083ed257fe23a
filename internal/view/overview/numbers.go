package overview

import "github.com/specialize/specialize/internal/ledger"

// Number is a site's number from a NumberPool, or a reserved run of them.
type Number struct {
	Pool  string `json:"pool"`
	Value int64  `json:"value"`
	// Last is set for a run.
	Last int64 `json:"last,omitempty"`
	// Function is empty for a number that the whole site shares. Name is that of the value which holds it.
	Function string `json:"function,omitempty"`
	Name     string `json:"name,omitempty"`
	Use      Use    `json:"use"`
	// Description is that of its entry in the plan.
	Description string `json:"description,omitempty"`
}

func numbersOf(plans []*ledger.Plan) []Number {
	var numbers []Number
	for _, p := range plans {
		for _, n := range p.Numbers {
			holder := held(Allocation{}, n.Hold)
			number := Number{Pool: n.Network, Value: int64(n.Range.First), Function: holder.Function, Name: holder.Interface, Use: holder.Use, Description: n.Description}
			if n.OfSite() {
				number.Function, number.Name = "", n.Holder
			}
			if n.Range.Count > 1 {
				number.Last = int64(n.Range.Last())
			}
			numbers = append(numbers, number)
		}
	}
	return numbers
}
