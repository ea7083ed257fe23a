package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/topology"
)

// cableSheet reads one row for each cable, from a host or a switch to a switch.
type cableSheet struct{}

func (cableSheet) Graph(in topology.Input) (topology.Graph, error) {
	var g topology.Graph
	var errs []error
	for _, capture := range in.Captures {
		if err := addRows(&g, capture.Text); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", capture.Origin, err))
		}
	}
	return g, errors.Join(errs...)
}

func addRows(g *topology.Graph, text string) error {
	rows := csv.NewReader(strings.NewReader(text))
	if header, err := rows.Read(); err != nil || !slices.Equal(header, []string{"kind", "device", "port", "switch"}) {
		return errors.New("the header is missing; start with the line kind,device,port,switch")
	}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch kind, device, port, to := row[0], row[1], row[2], row[3]; {
		case device == "" || to == "" || kind != "host" && kind != "switch":
			line, _ := rows.FieldPos(0)
			return fmt.Errorf("line %d is not a cable; give it the kind host or switch, and both its ends", line)
		case kind == "host":
			g.Ports = append(g.Ports, topology.Port{Host: device, Adapter: port, Switch: to})
		default:
			g.Links = append(g.Links, topology.Link{From: device, To: to})
		}
	}
}
