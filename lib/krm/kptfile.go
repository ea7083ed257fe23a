package krm

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// ContextName is the name of the ConfigMap that holds a package's context.
const ContextName = "kptfile.kpt.dev"

// Kptfile returns the type of the object that makes a folder a package.
func Kptfile() Type { return Type{APIVersion: "kpt.dev/v1", Kind: "Kptfile"} }

// ConfigMap returns the type of a core ConfigMap.
func ConfigMap() Type { return Type{APIVersion: "v1", Kind: "ConfigMap"} }

// Context returns the package's context, or nil if it has none.
func (p *Package) Context() *Object {
	for _, o := range p.items {
		if !o.removed && o.Is(ConfigMap()) && o.Name() == ContextName {
			return o
		}
	}
	return nil
}

// EnsureContext returns the package's context, and first adds one as kpt would if there is none.
func (p *Package) EnsureContext() *Object {
	context := p.Context()
	if context == nil {
		context = New(ConfigMap(), ContextName).SetAnnotation(LocalConfig, "true")
		context.Path = "package-context.yaml"
		context.Get("data", "name").Set(Str(p.Name()))
		p.Add(context)
	}
	return context
}

// Condition is an entry of a Kptfile's status.conditions. kpt cannot read a Kptfile whose conditions have other fields.
type Condition struct {
	Type    string
	True    bool
	Reason  string
	Message string
}

// Conditions is an index of a Kptfile's conditions. Edit them through one index at a time.
type Conditions struct {
	kptfile Field
	byType  map[string]*yaml.Node
}

// Conditions indexes the conditions of a package, which must have a Kptfile.
func (p *Package) Conditions() *Conditions {
	c := &Conditions{kptfile: p.Kptfile.Root()}
	items := c.items()
	c.byType = make(map[string]*yaml.Node, len(items))
	for _, item := range items {
		c.byType[c.kptfile.at(item).Get("type").Text()] = item
	}
	return c
}

func (c *Conditions) list() Field { return c.kptfile.Get("status", "conditions") }

func (c *Conditions) items() []*yaml.Node {
	if list := c.list().expect(yaml.SequenceNode); list != nil {
		return list.Content
	}
	return nil
}

func readCondition(f Field) Condition {
	return Condition{
		Type: f.Get("type").Text(), True: strings.EqualFold(f.Get("status").Text(), "True"),
		Reason: text(child(f.node, "reason")), Message: text(child(f.node, "message")),
	}
}

// Get returns the condition of a type, if there is one.
func (c *Conditions) Get(conditionType string) (Condition, bool) {
	item, ok := c.byType[conditionType]
	if !ok {
		return Condition{Type: conditionType}, false
	}
	return readCondition(c.kptfile.at(item)), true
}

// All returns the conditions in the Kptfile's order.
func (c *Conditions) All() []Condition {
	all := slices.Grow([]Condition(nil), len(c.byType))
	for _, item := range c.items() {
		all = append(all, readCondition(c.kptfile.at(item)))
	}
	return all
}

// Set changes a known condition in place, and puts a new one at the end.
func (c *Conditions) Set(condition Condition) {
	item, ok := c.byType[condition.Type]
	known := c.kptfile.at(item)
	status := "False"
	if condition.True {
		status = "True"
	}
	if ok {
		switch old := readCondition(known); {
		case old == condition:
			return
		case old.Reason == condition.Reason && old.Message != "" && condition.Message != "": // the usual change, made cheaply
			known.Get("status").Set(Str(status))
			known.Get("message").Set(Str(condition.Message))
			return
		}
	}
	// kpt writes the fields in this order, whatever order it is given.
	v := Map().With("type", Str(condition.Type)).With("status", Str(status)).
		With("reason", OptStr(condition.Reason)).With("message", OptStr(condition.Message))
	if ok {
		known.Set(v)
		return
	}
	c.list().Append(v)
	c.byType[condition.Type] = v.node
}

// Delete removes the conditions for which drop is true.
func (c *Conditions) Delete(drop func(Condition) bool) {
	c.list().DeleteItems(func(item Field) bool {
		condition := readCondition(item)
		dropped := drop(condition)
		if dropped {
			delete(c.byType, condition.Type)
		}
		return dropped
	})
}

// Gates returns the condition types that the package must have True to be ready.
func (p *Package) Gates() []string {
	if p.Kptfile == nil {
		return nil
	}
	var gates []string
	for _, gate := range p.Kptfile.Get("info", "readinessGates").Items() {
		gates = append(gates, gate.Get("conditionType").Text())
	}
	return gates
}

// AddGate adds a readiness gate to a package, which must have a Kptfile, unless it is there.
func (p *Package) AddGate(conditionType string) {
	for _, gate := range p.Gates() {
		if gate == conditionType {
			return
		}
	}
	if !p.Kptfile.Get("info").Exists() {
		p.Kptfile.Root().SetAfter("metadata", "info", Map())
	}
	p.Kptfile.Get("info", "readinessGates").Append(Map().With("conditionType", Str(conditionType)))
}

// NotReady returns why the package is not ready by Porch's rule, which is that every gate has a True condition. The
// causes are the messages of all its False conditions, without repeats. A ready package gives none.
func (p *Package) NotReady() []string {
	gates := p.Gates()
	if len(gates) == 0 {
		return nil
	}
	conditions, ready := p.Conditions(), true
	var causes []string
	for _, gate := range gates {
		condition, known := conditions.Get(gate)
		ready = ready && condition.True
		if !known {
			causes = append(causes, "the gate "+gate+" has no condition yet; render the package")
		}
	}
	if ready {
		return nil
	}
	seen := map[string]bool{}
	for _, condition := range conditions.All() {
		cause := condition.Message
		if cause == "" {
			cause = condition.Type + " is False"
		}
		if !condition.True && !seen[cause] && condition.Type != "Rendered" {
			seen[cause] = true
			causes = append(causes, cause)
		}
	}
	return causes
}
