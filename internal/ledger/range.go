package ledger

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The VLAN ids that can be handed out. 802.1Q keeps 0 and 4095, and switches keep 1.
const (
	FirstVLAN = 2
	LastVLAN  = 4094
)

// LastNumber is the highest number that a NumberPool can have. It is that of a four-byte AS number.
const LastNumber int64 = math.MaxUint32

// Range is a run of VLAN ids or numbers. The zero value is empty.
type Range struct{ First, Count int }

// One returns the range that has just one id or number.
func One(n int) Range { return Range{n, 1} }

// Between returns the range from first to last, with both.
func Between(first, last int) Range { return Range{first, last - first + 1} }

// ParseVLANs reads "9", "100-199" or "100:199".
func ParseVLANs(text string) (Range, error) {
	r, err := ParseNumbers(strings.Replace(text, ":", "-", 1))
	if err != nil || r.First < FirstVLAN || r.Last() > LastVLAN {
		return Range{}, fmt.Errorf("%q is not a usable VLAN; write an id from %d to %d, or a range such as 100-199", text, FirstVLAN, LastVLAN)
	}
	return r, nil
}

// ParseNumbers reads "7" or "1-1007".
func ParseNumbers(text string) (Range, error) {
	firstText, lastText, isRun := strings.Cut(text, "-")
	if !isRun {
		lastText = firstText
	}
	first, errFirst := strconv.ParseUint(strings.TrimSpace(firstText), 10, 32)
	last, errLast := strconv.ParseUint(strings.TrimSpace(lastText), 10, 32)
	if errFirst != nil || errLast != nil || first > last {
		return Range{}, fmt.Errorf("%q is not a usable number; write one from 0 to %d, or a range such as 1-1007", text, LastNumber)
	}
	return Between(int(first), int(last)), nil
}

// Last returns the highest id or number.
func (r Range) Last() int { return r.First + r.Count - 1 }

// Overlaps reports whether both ranges have an id or a number in common.
func (r Range) Overlaps(other Range) bool {
	return max(r.First, other.First) <= min(r.Last(), other.Last())
}

// Covers reports whether the other range lies within this one.
func (r Range) Covers(other Range) bool { return r.First <= other.First && other.Last() <= r.Last() }

func (r Range) String() string {
	if r.Count <= 1 {
		return strconv.Itoa(r.First)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last())
}
