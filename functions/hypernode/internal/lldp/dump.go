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

const hint = "give the output of `lldpctl -f json`"

// dump is what one device sees.
type dump struct {
	device     string
	neighbours []neighbour
}

type neighbour struct {
	adapter string // the dumping device's own interface
	chassis
}

// report is the "lldp" member of lldpctl's output.
type report struct {
	Interfaces jsonin.Many[map[string]struct {
		Chassis namedChassis `json:"chassis"`
	}] `json:"interface"`
}

// entry is a member of a capture's top object: a report, or a whole dump under its device's name.
type entry struct {
	report
	LLDP *report `json:"lldp"`
}

type capability struct {
	Type    string `json:"type"`
	Enabled bool   `json:"enabled"`
}

type chassis struct {
	name string
	ID   struct {
		Value string `json:"value"`
	} `json:"id"`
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
	if own, single := entries["lldp"]; single && own.LLDP == nil {
		name := cmp.Or(strings.TrimSuffix(strings.TrimSuffix(c.Key, ".json"), ".lldp"), host)
		if name == "" {
			return nil, fmt.Errorf(`%s does not name its own host; set host=NAME, or give an object of dumps, as in {"gpu-01": {"lldp": …}}`, c.Origin)
		}
		return []dump{own.dump(name)}, nil
	}
	var dumps []dump
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name].LLDP == nil {
			return nil, fmt.Errorf(`%s: %.60q holds no "lldp"; %s`, c.Origin, name, hint)
		}
		dumps = append(dumps, entries[name].LLDP.dump(name))
	}
	if len(dumps) == 0 {
		return nil, fmt.Errorf("%s holds no dump; %s", c.Origin, hint)
	}
	return dumps, nil
}

func (r report) dump(name string) dump {
	d := dump{device: name}
	for _, interfaces := range r.Interfaces {
		for _, adapter := range slices.Sorted(maps.Keys(interfaces)) {
			if c := interfaces[adapter].Chassis.chassis; c.name != "" {
				d.neighbours = append(d.neighbours, neighbour{adapter, c})
			}
		}
	}
	return d
}
