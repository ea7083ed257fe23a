package edit

import (
	"regexp"
	"strconv"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/krm"
)

// Scalar is a value in an object.
type Scalar struct {
	krm.Field
	// Node is the value, and Key is its key. Key is nil for an item of a list.
	Node, Key *yaml.Node
	parent    *Scalar
	index     int
}

// WalkScalars calls visit for each value in an object, and for a map or a list before what it holds.
func WalkScalars(o *krm.Object, visit func(*Scalar)) {
	(&Scalar{Field: o.Root(), Node: o.RNode().YNode()}).walk(visit)
}

func (p *Scalar) walk(visit func(*Scalar)) {
	enter := func(below *Scalar) {
		visit(below)
		below.walk(visit)
	}
	if p.IsList() {
		for i, item := range p.Items() {
			enter(&Scalar{Field: item, Node: p.Node.Content[i], parent: p, index: i})
		}
	} else if p.IsMap() {
		i := 0
		for _, value := range p.Entries() {
			enter(&Scalar{Field: value, Key: p.Node.Content[i], Node: p.Node.Content[i+1], parent: p})
			i += 2
		}
	}
}

// Dotted returns the path to the value, such as spec.containers[0].image. Dots in keys are not escaped.
func (p *Scalar) Dotted() string {
	switch {
	case p.Key == nil:
		return p.parent.Dotted() + "[" + strconv.Itoa(p.index) + "]"
	case p.parent.parent == nil:
		return p.Key.Value
	}
	return p.parent.Dotted() + "." + p.Key.Value
}

// Put replaces the text of a single value. A value in quotes stays a string.
func (p *Scalar) Put(text string) {
	switch {
	case p.Node.Value == text && p.Exists():
	case p.Node.Style != 0:
		p.Set(krm.Str(text))
	default:
		p.Set(Bare(p.Object(), p.Dotted(), text))
	}
}

// stringPlaces matches the paths at which Kubernetes takes nothing but a string.
var stringPlaces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\.)(metadata\.(name$|namespace$|labels\.|annotations\.)|matchLabels\.|nodeSelector\.)` +
		`|[cC]ontainers\[\d+]\.(env\[\d+]\.value|args\[\d+]|command\[\d+])$`)
})

// Bare returns what text without quotes means at a path of an object: a number, a boolean or null if it reads as one,
// unless only a string can stand there.
func Bare(o *krm.Object, path, text string) krm.Value {
	tag := (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag()
	typed := tag == yaml.NodeTagInt || tag == yaml.NodeTagFloat || tag == yaml.NodeTagBool || tag == yaml.NodeTagNull
	holdsStrings := o.Is(krm.ConfigMap()) || o.Is(krm.Type{APIVersion: "v1", Kind: "Secret"})
	if !typed || text == "" || holdsStrings && path != "immutable" || stringPlaces().MatchString(path) {
		return krm.Str(text)
	}
	parsed, err := krm.ParseData([]byte(text))
	if err != nil {
		return krm.Str(text)
	}
	if tag == yaml.NodeTagNull {
		return krm.Null()
	}
	return parsed.Root().Copy()
}
