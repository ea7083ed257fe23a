package lldp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/specialize/specialize/functions/hypernode/internal/jsonin"
	"github.com/specialize/specialize/lib/topology"
)

const hint = "give the output of `lldpctl -f json` or `-f json0`"

// dump is what one device sees.
type dump struct {
	device     string
	neighbours []neighbour
}

type neighbour struct {
	adapter string // the dumping device's own interface
	chassis
}

// entry is a member of a capture's top object: the "lldp" member of lldpctl's output, or a whole dump under its device's name.
type entry struct {
	neighbours []neighbour
	inner      *entry // the "lldp" member of a whole dump
}

func (e *entry) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return e.readJSON0(d)
	}
	var report struct {
		Interfaces jsonin.Many[map[string]struct {
			Chassis namedChassis `json:"chassis"`
		}] `json:"interface"`
		LLDP *entry `json:"lldp"`
	}
	err := json.UnmarshalDecode(d, &report)
	e.inner = report.LLDP
	for _, interfaces := range report.Interfaces {
		for _, adapter := range slices.Sorted(maps.Keys(interfaces)) {
			e.add(adapter, interfaces[adapter].Chassis.chassis)
		}
	}
	return err
}

// readJSON0 reads the format in which every element is a list, and names are values rather than keys.
func (e *entry) readJSON0(d *jsontext.Decoder) error {
	var reports []struct {
		Interfaces []struct {
			Name    string `json:"name"`
			Chassis []struct {
				ID           []text       `json:"id"`
				Name         []text       `json:"name"`
				Capabilities []capability `json:"capability"`
			} `json:"chassis"`
		} `json:"interface"`
	}
	err := json.UnmarshalDecode(d, &reports)
	for _, report := range reports {
		for _, adapter := range report.Interfaces {
			for _, c := range adapter.Chassis {
				id := cmp.Or(c.ID...)
				e.add(adapter.Name, chassis{name: cmp.Or(cmp.Or(c.Name...), id).Value, ID: id, Capabilities: c.Capabilities})
			}
		}
	}
	return err
}

func (e *entry) add(adapter string, c chassis) {
	if c.name != "" {
		e.neighbours = append(e.neighbours, neighbour{adapter, c})
	}
}

// text is an element that holds a string.
type text struct {
	Value string `json:"value"`
}

type capability struct {
	Type    string `json:"type"`
	Enabled bool   `json:"enabled"`
}

type chassis struct {
	name         string
	ID           text                    `json:"id"`
	Capabilities jsonin.Many[capability] `json:"capability"`
}

// isStation reports whether the chassis says that it is no switch. Many hosts do not: with a container bridge or IP
// forwarding, lldpd calls them bridges and routers.
func (c chassis) isStation() bool {
	has := func(name string) bool { return slices.Contains(c.Capabilities, capability{name, true}) }
	return len(c.Capabilities) > 0 && !has("Bridge") && !has("Router")
}

// namedChassis is a chassis under its system name, or bare if it sent none.
type namedChassis struct{ chassis chassis }

func (n *namedChassis) UnmarshalJSON(data []byte) error {
	lenient := jsontext.AllowInvalidUTF8(true)
	if err := json.Unmarshal(data, &n.chassis, lenient); err == nil && n.chassis.ID.Value != "" {
		n.chassis.name = n.chassis.ID.Value
		return nil
	}
	var byName map[string]chassis
	if err := json.Unmarshal(data, &byName, lenient); err != nil || len(byName) > 1 {
		return errors.New("not one chassis")
	}
	for name, c := range byName {
		n.chassis = c
		n.chassis.name = cmp.Or(name, c.ID.Value)
	}
	return nil
}

// read returns the dumps in a capture. One that does not say whose it is belongs to its key, or else to host.
func read(c topology.Capture, host string) ([]dump, error) {
	entries, err := jsonin.Decode[map[string]entry](c, hint)
	if err != nil {
		return nil, err
	}
	if own, single := entries["lldp"]; single && own.inner == nil {
		name := cmp.Or(strings.TrimSuffix(strings.TrimSuffix(c.Key, ".json"), ".lldp"), host)
		if name == "" {
			return nil, fmt.Errorf(`%s does not name its own host; set host=NAME, or give an object of dumps, as in {"gpu-01": {"lldp": …}}`, c.Origin)
		}
		return []dump{{name, own.neighbours}}, nil
	}
	var dumps []dump
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name].inner == nil {
			return nil, fmt.Errorf(`%s: %.60q holds no "lldp"; %s`, c.Origin, name, hint)
		}
		dumps = append(dumps, dump{name, entries[name].inner.neighbours})
	}
	if len(dumps) == 0 {
		return nil, fmt.Errorf("%s holds no dump; %s", c.Origin, hint)
	}
	return dumps, nil
}
