package kubeversion

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// release is a minor release of Kubernetes: 25 is 1.25. Patch releases do not change the API.
type release int

const (
	oldestTarget release = 9  // the first with apps/v1, so that no workload is ever converted down
	oldestFields release = 17 // fields that came in this release or before are mostly not in the table
	newestFields release = 37 // the last whose fields and feature gates are in the tables
	newestAPIs   release = 38 // the last whose API versions are facts rather than plans
	never        release = math.MaxInt32
)

func (r release) String() string { return "1." + strconv.Itoa(int(r)) }

// UnmarshalText reads a version as clusters print it: 1.25, v1.25.3, 1.29.4-gke.100 or v1.30.2+k3s1.
func (r *release) UnmarshalText(text []byte) error {
	number := strings.TrimPrefix(strings.TrimSpace(string(text)), "v")
	if i := strings.IndexAny(number, "-+"); i >= 0 {
		number = number[:i]
	}
	parts := strings.Split(number, ".")
	notNumber := func(part string) bool {
		_, err := strconv.ParseUint(part, 10, 16)
		return err != nil
	}
	if len(parts) < 2 || len(parts) > 3 || parts[0] != "1" || slices.ContainsFunc(parts, notNumber) {
		return fmt.Errorf("%q is not a Kubernetes version; write it as 1.25, v1.25.3 or 1.29.4-gke.100", text)
	}
	minor, _ := strconv.Atoi(parts[1]) // checked above
	*r = release(minor)
	if *r < oldestTarget {
		return fmt.Errorf("%q is older than %s, the oldest target; if it lost a final 0 in YAML, put it in quotes", text, oldestTarget)
	}
	return nil
}
