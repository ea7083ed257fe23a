package topology

import "fmt"

// Graph is a network, either as cables (Switches, Ports and Links) or as Domains. Order and repeats play no part.
type Graph struct {
	// Switches names the switches. One that is not listed goes by its ID.
	Switches []Switch
	// Ports are the live cables between hosts and switches.
	Ports []Port
	// Links are the live cables between switches.
	Links []Link
	// Declared says that each link leads from a parent to its child. Otherwise the levels are worked out from the hosts up.
	Declared bool

	// Domains are groups that form a tree already, and are not folded.
	Domains []Domain
	// Levels holds, by the name of each hierarchy, the label keys that the Domains came from, widest first.
	Levels map[string][]string

	// Nodes are the Nodes that the captures held, beyond those of the Input.
	Nodes []Node
	// Partial says that a capture seems cut short, which limits how many nodes the run may drop.
	Partial bool
	// Warnings are for the user to look at, and Notes need no action.
	Warnings, Notes []string
}

// Warnf adds a warning.
func (g *Graph) Warnf(format string, args ...any) {
	g.Warnings = append(g.Warnings, fmt.Sprintf(format, args...))
}

// Notef adds a note.
func (g *Graph) Notef(format string, args ...any) {
	g.Notes = append(g.Notes, fmt.Sprintf(format, args...))
}

// Switch is one switch.
type Switch struct {
	// ID is unique, and the same from one capture to the next.
	ID string
	// Name is what HyperNodes are named after. It may be any text, and may repeat.
	Name string
	// Description is the name as captured, where Name is only a part of that.
	Description string
}

// Port is a cable between a host and a switch.
type Port struct {
	// Host is the host's name as captured.
	Host string
	// Adapter is the host's end, such as mlx5_0. It may be empty.
	Adapter string
	// Switch is the ID of the other end.
	Switch string
}

// Link is a cable between two switches, by their IDs.
type Link struct {
	From, To string
}

// Domain is a group of hosts, or of other domains. A host may be in only one.
type Domain struct {
	// ID is unique, and the same from one capture to the next.
	ID string
	// Name and Description are as for a [Switch].
	Name, Description string
	// Parent is the ID of a domain of a higher tier, or empty.
	Parent string
	// Tier is 1 or more, and lower nearer the hosts.
	Tier int
	// TierName is optional.
	TierName string
	// Hosts are the hosts right below it, named as captured.
	Hosts []string
}
