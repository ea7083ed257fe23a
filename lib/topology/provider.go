// Package topology is all that a provider for the hypernode function needs. A provider turns captures into a [Graph];
// filtering, folding, naming, checking and writing HyperNodes are the function's work.
package topology

// Provider reads one format. Like a function it must be pure: no files, network, clock or random source.
type Provider interface {
	// Graph returns what the input says about the network. It must fail on a capture that it cannot read, since the
	// HyperNodes of whatever a graph lacks are removed. Errors joined by errors.Join are reported one by one.
	Graph(Input) (Graph, error)
}

// Source is a provider under the name that the setting `source` picks it by.
type Source struct {
	// Name is a DNS label, such as "ufm". It is also written on the HyperNodes, to tell whose they are.
	Name string
	// Summary says in one line what the provider reads.
	Summary string
	// Provider reads the captures.
	Provider Provider
	// Marks are texts, in lower case, of which a capture in this format holds at least one in any case. They let the
	// function find captures among a package's local-config ConfigMaps. Without them, a ConfigMap must name its source.
	Marks []string
}

// Input is what a provider is given for one package.
type Input struct {
	// Captures are sorted by origin, and none is blank.
	Captures []Capture
	// Nodes are the cluster's Nodes, sorted by name, if the user supplied them.
	Nodes []Node
	// Options are the key=value pairs of the setting `options`, which the built-in providers have no use for.
	Options map[string]string
}

// Capture is the text of one file, as UTF-8 with plain line ends.
type Capture struct {
	// Key is its key in a ConfigMap. It is empty for the setting `data`.
	Key string
	// Origin is what messages call it.
	Origin string
	// Text is its content.
	Text string
}

// Node is a Kubernetes Node.
type Node struct {
	Name   string
	Labels map[string]string
	// GPUs is the number of whole NVIDIA GPUs that the Node offers, or 0 if it does not say.
	GPUs int
}
