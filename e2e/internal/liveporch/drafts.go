package liveporch

import (
	"fmt"
	"slices"
	"testing"

	"github.com/specialize/specialize/e2e/internal/objects"
)

// List returns the objects of one kind in the default namespace.
func (p Porch) List(t *testing.T, resource string) []objects.Object {
	t.Helper()
	return objects.Parse(t, p.Kubectl(t, "", "get", resource, "-o", "yaml").Must(t))[0].List("items")
}

// Revision is a package revision that a variant stands for: its draft, or else what it has published last.
type Revision struct {
	Name    string
	IsDraft bool
	// Unready has the message of each gate that is not True.
	Unready []string
	Objects []objects.Object
}

// Revisions returns each variant's, by <repository>/<package>. It fails while Porch has yet to act on a variant.
func (p Porch) Revisions(t *testing.T) (map[string]Revision, error) {
	t.Helper()
	variants, revisions := p.List(t, "packagevariants"), map[string]Revision{}
	lifecycles := map[string]string{}
	for _, o := range p.List(t, "packagerevisions") {
		lifecycles[o.Name()] = o.Text("spec", "lifecycle")
	}
	files := map[string]objects.Object{}
	for _, o := range p.List(t, "packagerevisionresources") {
		files[o.Name()] = o.Map("spec", "resources")
	}
	for _, variant := range variants {
		targets := variant.List("status", "downstreamTargets")
		if len(targets) != 1 || files[targets[0].Text("name")] == nil {
			return nil, fmt.Errorf("the variant %s has no package: %v", variant.Name(), variant["status"])
		}
		r := Revision{Name: targets[0].Text("name")}
		r.IsDraft = lifecycles[r.Name] == "Draft"
		for name := range files[r.Name] {
			r.Objects = append(r.Objects, objects.Parse(t, files[r.Name].Text(name))...)
		}
		r.Unready = unready(objects.Parse(t, files[r.Name].Text("Kptfile"))[0])
		revisions[variant.Text("spec", "downstream", "repo")+"/"+variant.Text("spec", "downstream", "package")] = r
	}
	return revisions, nil
}

func unready(kptfile objects.Object) (messages []string) {
	conditions := kptfile.List("status", "conditions")
	for _, gate := range kptfile.List("info", "readinessGates") {
		i := slices.IndexFunc(conditions, func(c objects.Object) bool { return c["type"] == gate["conditionType"] })
		if i < 0 {
			messages = append(messages, gate.Text("conditionType")+" has no condition")
		} else if conditions[i]["status"] != "True" {
			messages = append(messages, conditions[i].Text("message"))
		}
	}
	return messages
}
