package ledger

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// LastNumber is the highest number that a pool can have. It is that of a four-byte AS number.
const LastNumber = math.MaxUint32

// Range is an inclusive run of numbers.
type Range struct{ First, Last int64 }

// ParseRange reads "7" or "1-1007".
func ParseRange(text string) (Range, error) {
	first, last, isRun := strings.Cut(text, "-")
	if !isRun {
		last = first
	}
	a, errFirst := strconv.ParseUint(strings.TrimSpace(first), 10, 32)
	b, errLast := strconv.ParseUint(strings.TrimSpace(last), 10, 32)
	if errFirst != nil || errLast != nil || a > b {
		return Range{}, fmt.Errorf("%q is not a usable number; write one from 0 to %d, or a range such as 1-1007", text, int64(LastNumber))
	}
	return Range{int64(a), int64(b)}, nil
}

func (r Range) String() string {
	if r.First == r.Last {
		return strconv.FormatInt(r.First, 10)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// Len returns how many numbers the range has.
func (r Range) Len() int64 { return r.Last - r.First + 1 }

// Overlaps reports whether both have a number in common.
func (r Range) Overlaps(other Range) bool { return r.First <= other.Last && other.First <= r.Last }

// Pool is a range that plain numbers are handed out of, such as cell ids.
type Pool struct {
	Name  string
	Range Range
	// UniqueWithin is a label's key. Clusters that differ in that label may have the same number. Without it, a number
	// is unique in the fleet.
	UniqueWithin string
	From         Origin
}

// Number is a plan's entry for one number, or for a reserved run of them. Its holder is <package>/<value>, or the
// value's name alone if the whole site shares it.
type Number struct {
	Pool  string
	Range Range
	Hold
	Description string
}

// OfSite reports whether the number belongs to the whole site, and to no one package.
func (n *Number) OfSite() bool { return !strings.Contains(n.Holder, "/") }

func (n *Number) field() string { return "spec.numbers." + n.Pool + "[" + n.Range.String() + "]" }

func compareNumbers(a, b *Number) int {
	return cmp.Or(strings.Compare(a.Pool, b.Pool), cmp.Compare(a.Range.First, b.Range.First))
}

// NumberRequest asks for one number. Requests of one cluster that have the same pool and holder share the answer.
type NumberRequest struct {
	Claimant
	Pool, Holder string
	// Current is what the package has now, if HasCurrent is true.
	Current    int64
	HasCurrent bool

	answer *Number
}

// Answer returns what Settle found for the request.
func (r *NumberRequest) Answer() (int64, bool) {
	if r.answer == nil {
		return 0, false
	}
	return r.answer.Range.First, true
}

// CutNumbers returns the entries that answer the given requests, in the order of a plan.
func CutNumbers(requests []*NumberRequest) []*Number {
	var numbers []*Number
	for _, r := range requests {
		if r.answer != nil && !slices.Contains(numbers, r.answer) {
			numbers = append(numbers, r.answer)
		}
	}
	for i, n := range numbers {
		numbers[i] = &Number{Pool: n.Pool, Range: n.Range, Hold: n.Hold}
	}
	slices.SortFunc(numbers, compareNumbers)
	return numbers
}
