package override

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/lib/krm"
)

// readNetworks reads spec.networks. Each key becomes the value networks.<network>.<key>, so that it merges with the
// others, and reaches the package through its context.
func (o *Override) readNetworks(networks krm.Field) {
	for name, network := range networks.Entries() {
		o.Networks = append(o.Networks, name)
		network.Only(nf.AttachmentKeys()...)
		for key, field := range network.Entries() {
			if !field.Exists() {
				field.Failf("has no value; give it one, or take the key out")
			}
			// The package checks what a reference turns out to be.
			if !strings.Contains(field.Text(), "${") {
				nf.CheckAttachment(key, field)
			}
			path := []string{nf.NetworksPrefix, name, key}
			o.addValue(&Value{Key: strings.Join(path, "."), path: path, field: field}, field)
		}
	}
}

// addValue adds a value that was written outside spec.values.
func (o *Override) addValue(v *Value, written krm.Field) {
	if slices.ContainsFunc(o.values, func(other *Value) bool { return other.Key == v.Key }) {
		written.Failf("gives %s, which spec.values has too; keep one", v.Key)
	}
	v.Source, v.From = cmp.Or(v.Source, o.From.String()), o
	o.values = append(o.values, v)
}
