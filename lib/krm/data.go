package krm

import (
	"encoding/json"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// ParseData reads one YAML or JSON document that need not be a resource, such as the text in a ConfigMap. Its content
// is the Root of the object that it returns, and [Object.YAML] writes it back with only the edited lines changed.
func ParseData(data []byte) (*Object, error) {
	src := source{text: Text(data)}
	if json.Valid(src.text) {
		src.form = jsonValue
	}
	tree, err := src.parse(newBudget(len(data)))
	if err != nil {
		return nil, err
	}
	if tree == nil {
		return &Object{tree: &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull}}, nil
	}
	src.sum = fingerprint(tree)
	src.wide, _ = hasWideLists(tree)
	return &Object{tree: tree, source: src}, nil
}
