package ibnetdiscover

import (
	"slices"
	"strings"
)

type kind int

const (
	adapterKind kind = iota
	switchKind
	routerKind
)

// record is one device. Until its own header is met, it is known from its neighbours' port lines.
type record struct {
	id, description string
	kind            kind
	described       bool
	line            int       // where it is first mentioned
	index           int       // in the scanner's devices
	peers           []*record // those at the other end of its cables that were met before it
}

// connect records a cable once, though a capture has it from both ends.
func connect(a, b *record) {
	if a.index < b.index {
		a, b = b, a
	}
	// No device has more ports than this, and a repeat does no harm.
	const mostPorts = 255
	if !slices.Contains(a.peers[:min(len(a.peers), mostPorts)], b) {
		a.peers = append(a.peers, b)
	}
}

// scanner is what a capture says.
type scanner struct {
	devices     []*record
	unread      []int // the lines that start like a header or a port, and are neither
	portsReport bool

	byID map[string]*record
	line int
}

// bytesPerDevice is about what an adapter and its share of the switches take in a capture.
const bytesPerDevice = 512

// scan skips prompts, error lines and whatever else does not start like a header or a port.
func scan(text string) *scanner {
	s := &scanner{byID: make(map[string]*record, len(text)/bytesPerDevice)}
	var current *record
	for line := range strings.Lines(text) {
		s.line++
		line = strings.TrimSpace(line)
		switch k, isHeader := header(line); {
		case isHeader:
			id, description, ok := fields(line)
			current = nil
			if ok {
				current = s.device(id, description)
				current.kind, current.described = k, true
			} else {
				s.unread = append(s.unread, s.line)
			}
		case isPort(line):
			if id, description, ok := fields(line); ok && current != nil {
				connect(current, s.device(id, description))
			} else {
				s.unread = append(s.unread, s.line)
			}
		case strings.HasPrefix(line, "vendid="):
			current = nil // if the next header is lost, its ports must not go to this device
		case strings.HasPrefix(line, "CA ") || strings.HasPrefix(line, "SW "):
			s.portsReport = true
		}
	}
	return s
}

// cables yields the two ends of each cable, with a switch first if either is one.
func (s *scanner) cables(yield func(near, far *record) bool) {
	for _, d := range s.devices {
		for _, peer := range d.peers {
			near, far := d, peer
			if near.kind != switchKind {
				near, far = far, near
			}
			if !yield(near, far) {
				return
			}
		}
	}
}

func (s *scanner) device(id, description string) *record {
	d := s.byID[id]
	if d == nil {
		d = &record{id: id, line: s.line, index: len(s.devices)}
		if strings.HasPrefix(id, "S-") {
			d.kind = switchKind
		} else if strings.HasPrefix(id, "R-") {
			d.kind = routerKind
		}
		s.byID[id], s.devices = d, append(s.devices, d)
	}
	if !d.described && description != "" {
		d.description = description
	}
	return d
}

// header recognises a device's type and its number of ports, with any spacing or none between them.
func header(line string) (kind, bool) {
	for _, h := range [...]struct {
		word string
		kind kind
	}{{"Ca", adapterKind}, {"Switch", switchKind}, {"Hca", adapterKind}, {"Rt", routerKind}} {
		if rest, ok := strings.CutPrefix(line, h.word); ok {
			rest = strings.TrimSpace(rest)
			return h.kind, afterDigits(rest) != rest
		}
	}
	return 0, false
}

func isPort(line string) bool {
	rest, ok := strings.CutPrefix(line, "[")
	return ok && afterDigits(rest) != rest && strings.HasPrefix(afterDigits(rest), "]")
}

func afterDigits(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool { return r >= '0' && r <= '9' })
}

// fields returns the quoted id of a header or a port line, and the quoted description in its comment.
func fields(line string) (id, description string, ok bool) {
	line, comment, _ := strings.Cut(line, "#")
	_, line, _ = strings.Cut(line, `"`)
	id, _, ok = strings.Cut(line, `"`)
	if !ok || id == "" {
		return "", "", false
	}
	_, comment, opened := strings.Cut(comment, `"`)
	end := strings.LastIndexByte(comment, '"') // the tool does not escape a quote in a description
	return id, comment[:max(end, 0)], !opened || end >= 0
}
