package layout

import (
	"fmt"
	"strconv"
	"strings"
)

// Coverage is what a setting such as prune covers. The zero value covers nothing.
type Coverage struct {
	all bool
	// names has <cluster>, <cluster>/<package> and */<package>.
	names map[string]bool
}

// WholeFleet returns the set that covers the whole fleet.
func WholeFleet() Coverage { return Coverage{all: true} }

// UnmarshalText reads a boolean, or names with commas. A cluster whose name reads as a boolean is written <cluster>/*.
func (s *Coverage) UnmarshalText(text []byte) error {
	if all, err := strconv.ParseBool(string(text)); err == nil {
		*s = Coverage{all: all}
		return nil
	}
	*s = Coverage{names: map[string]bool{}}
	for item := range strings.SplitSeq(string(text), ",") {
		name := strings.TrimSuffix(strings.TrimSpace(item), "/*")
		cluster, pkg, narrowed := strings.Cut(name, "/")
		usable := IsName(cluster) || cluster == "*" && narrowed
		if name != "" && (!usable || narrowed && (pkg == "" || strings.Contains(pkg, "/"))) {
			return fmt.Errorf("%q names no cluster or package; write true, or names such as edge03, edge04/upf or */upf", item)
		}
		if name != "" {
			s.names[name] = true
		}
	}
	return nil
}

// IsEmpty reports whether the set covers nothing.
func (s Coverage) IsEmpty() bool { return !s.all && len(s.names) == 0 }

// CoversCluster reports whether the set covers all that a cluster has.
func (s Coverage) CoversCluster(cluster string) bool { return s.all || s.names[cluster] }

// Covers reports whether the set covers a cluster's package.
func (s Coverage) Covers(cluster, pkg string) bool {
	return s.CoversCluster(cluster) || s.names[cluster+"/"+pkg] || s.names["*/"+pkg]
}

// WholeCluster returns the name by which a set covers a cluster.
func WholeCluster(cluster string) string {
	if _, err := strconv.ParseBool(cluster); err == nil {
		return cluster + "/*"
	}
	return cluster
}
