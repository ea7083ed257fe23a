package labels

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

// hierarchy is label keys, widest first. Only Volcano's config has several, and names them.
type hierarchy struct {
	name, origin string
	keys         []string
}

// hierarchies takes the levels from the first place that has any. seen holds the keys that some node has.
func (p Provider) hierarchies(seen map[string]bool) ([]hierarchy, error) {
	switch {
	case len(p.Levels) > 0 && p.Preset != "":
		return nil, errors.New("both levels and preset are set; keep one, or name the preset among the levels")
	case p.Preset == "kueue" || slices.Equal(p.Levels, []string{"kueue"}):
		return p.fromKueue()
	case p.Preset != "":
		keys, known := presetKeys(p.Preset, seen)
		if !known {
			return nil, fmt.Errorf("the setting preset is %q; use one of %s", p.Preset, diag.List(append(presetNames(nil), "kueue")))
		}
		return []hierarchy{{origin: "the preset " + p.Preset, keys: keys}}, nil
	case len(p.Levels) > 0:
		h := hierarchy{origin: "the setting levels"}
		for _, level := range p.Levels {
			keys, known := presetKeys(level, seen)
			if !known || seen[level] {
				keys = []string{level}
			}
			h.keys = append(h.keys, keys...)
		}
		return []hierarchy{h}, nil
	case p.Discovery.Origin != "":
		return fromVolcano(p.Discovery)
	case len(p.Topologies) > 0:
		return p.fromKueue()
	}
	if fitting := presetNames(seen); len(fitting) > 0 {
		return nil, fmt.Errorf("no levels are set; set levels to label keys, widest first, or preset to one that these nodes have labels of: %s", diag.List(fitting))
	}
	return nil, errors.New("no levels are set; set levels to label keys, widest first and comma-separated")
}

// presetKeys returns the preset's keys that some node has, or all of them if there are none such.
func presetKeys(name string, seen map[string]bool) (keys []string, known bool) {
	for _, p := range presets() {
		if p.name == name && (p.sign == "" || seen[p.sign]) {
			keys = slices.DeleteFunc(slices.Clone(p.keys), func(key string) bool { return !seen[key] })
			if len(keys) > 0 {
				return keys, true
			}
			return p.keys, true
		}
	}
	return nil, false
}

// presetNames returns the presets that have a key among seen, or all of them for nil.
func presetNames(seen map[string]bool) (names []string) {
	for _, p := range presets() {
		if seen == nil || slices.ContainsFunc(p.keys, func(key string) bool { return seen[key] }) {
			names = append(names, p.name)
		}
	}
	return names
}

func (p Provider) fromKueue() ([]hierarchy, error) {
	names := slices.Sorted(maps.Keys(p.Topologies))
	name := p.Topology
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	if keys, ok := p.Topologies[name]; ok {
		return []hierarchy{{origin: "Topology " + name, keys: keys}}, nil
	} else if len(names) == 0 {
		return nil, errors.New("there is no Kueue Topology to take the levels from; add one, or set levels")
	}
	return nil, fmt.Errorf("the levels must come from one Kueue Topology; set topology to one of %s", diag.List(names))
}

func fromVolcano(c topology.Capture) (all []hierarchy, err error) {
	var config struct {
		Discovery []struct {
			Source  string `yaml:"source"`
			Enabled bool   `yaml:"enabled"`
			Config  struct {
				Types map[string][]struct {
					Key string `yaml:"nodeLabel"`
				} `yaml:"networkTopologyTypes"`
			} `yaml:"config"`
		} `yaml:"networkTopologyDiscovery"`
	}
	if err := yaml.Unmarshal([]byte(c.Text), &config); err != nil {
		return nil, fmt.Errorf("%s is not a Volcano discovery config (%.200s); mend it, or set levels", c.Origin, strings.Join(strings.Fields(err.Error()), " "))
	}
	for _, d := range config.Discovery {
		if d.Source != "label" || !d.Enabled {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(d.Config.Types)) {
			h := hierarchy{name: name, origin: c.Origin + ", type " + name}
			for _, level := range d.Config.Types[name] {
				h.keys = append(h.keys, level.Key)
			}
			all = append(all, h)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no enabled source \"label\" with networkTopologyTypes; enable one, or set levels", c.Origin)
	}
	return all, nil
}

// check takes a last level that is the hostname off, since Nodes stand for themselves.
func (h *hierarchy) check() error {
	if last := len(h.keys) - 1; last >= 0 && h.keys[last] == Hostname {
		h.keys = h.keys[:last]
	}
	const most = 16 // as in Kueue
	if len(h.keys) == 0 || len(h.keys) > most {
		return fmt.Errorf("%s has %s above the hostname; give 1 to %d label keys, widest first", h.origin, diag.Count(len(h.keys), "level"), most)
	}
	var errs []error
	for i, key := range h.keys {
		switch {
		case key == Hostname:
			errs = append(errs, fmt.Errorf("%s has %s before its end; list the levels widest first", h.origin, key))
		case slices.Contains(h.keys[:i], key):
			errs = append(errs, fmt.Errorf("%s has %s twice; keep one", h.origin, key))
		case len(content.IsLabelKey(key)) > 0:
			errs = append(errs, fmt.Errorf("%s has %q, which cannot be a label key; write it as on the Nodes", h.origin, key))
		}
	}
	return errors.Join(errs...)
}
