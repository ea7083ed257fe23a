package hypernode

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/topology"
)

const (
	// sourceKey names a source: as an annotation, that of a ConfigMap's captures; as a label, the owner of an object.
	sourceKey = "specialize.krm/topology-source"
	// captured is the condition of a package whose capture is injected.
	captured = "specialize.krm/TopologyCaptured"
)

// job is a source with its captures.
type job struct {
	topology.Source
	captures []topology.Capture
	holders  []*krm.Object // the ConfigMaps that they came from
	partial  bool          // a ConfigMap that may be another was passed over
	// place is the one file or ConfigMap of a fleet that the captures are in, or nil. Their Origins then leave it out.
	place *diag.Origin
}

// jobs returns the sources that the package has captures for.
func (s *site) jobs() ([]job, error) {
	if _, known := s.sources.find(s.Source); !known && s.Source != "" {
		return nil, fmt.Errorf("the setting source is %q; use one of %s", s.Source, s.sources.names())
	} else if !known && s.Data != nil {
		return nil, fmt.Errorf("data is given without a source; set source to one of %s", s.sources.names())
	}
	var errs []error
	var marked, unmarked []*krm.Object
	for _, o := range s.pkg.Of(krm.ConfigMap()) {
		name := o.Annotation(sourceKey)
		if _, known := s.sources.find(name); known {
			marked = append(marked, o)
		} else if name != "" {
			errs = append(errs, o.Get("metadata", "annotations", sourceKey).Errorf("is %q; use one of %s", name, s.sources.names()))
		} else if config := s.call.Config; o.IsLocalConfig() && o.Name() != krm.ContextName && (config == nil || config.ID() != o.ID()) {
			unmarked = append(unmarked, o)
		}
	}

	var jobs []job
	for _, source := range s.sources {
		chosen := source.Name == s.Source
		if !chosen && s.Source != "" {
			continue
		}
		j := job{Source: source}
		if s.Data != nil {
			j.captures = []topology.Capture{{Origin: "data", Text: plain(s.Data.Text)}}
		} else {
			j.holders = slices.DeleteFunc(slices.Clone(marked), func(o *krm.Object) bool { return o.Annotation(sourceKey) != source.Name })
			if chosen {
				s.recognise(&j, unmarked)
			}
		}
		if s.Data != nil && s.Data.Path != "" {
			j.place = &diag.Origin{File: s.Data.Path}
			j.captures[0].Origin = "the capture"
		} else if s.call.Host.Facts != nil && len(j.holders) == 1 {
			j.place = new(diag.OriginOf(j.holders[0]))
		}
		errs = append(errs, j.inCapture(j.read()))
		if len(j.captures)+len(j.holders) > 0 || chosen && source.Name == labels.Name && len(s.nodes) > 0 {
			jobs = append(jobs, j)
		}
	}
	return jobs, errors.Join(errs...)
}

// plain is [krm.Text] for a string. A capture can have tens of megabytes, so one that is plain already is not copied.
func plain(text string) string {
	if text == "" || text[0] < utf8.RuneSelf && !strings.Contains(text, "\r") {
		return text
	}
	return string(krm.Text([]byte(text)))
}

// read adds the holders' captures, and refuses blank ones.
func (j *job) read() error {
	var errs []error
	for _, o := range j.holders {
		more := capturesIn(o)
		if len(more) == 0 && !isPlaceholder(o) {
			errs = append(errs, o.Errorf("holds no capture; put one into its data"))
		}
		for _, c := range more {
			if j.place == nil {
				c.Origin = o.String() + ", " + c.Origin
			}
			j.captures = append(j.captures, c)
		}
	}
	for _, c := range j.captures {
		if strings.TrimSpace(c.Text) == "" {
			errs = append(errs, fmt.Errorf("%s is empty; capture again", c.Origin))
		}
	}
	return errors.Join(errs...)
}

func capturesIn(o *krm.Object) (captures []topology.Capture) {
	add := func(key string, data []byte) {
		captures = append(captures, topology.Capture{Key: key, Origin: "key " + key, Text: string(krm.Text(data))})
	}
	for key, value := range o.Get("data").Entries() {
		add(key, []byte(value.Text()))
	}
	// kubectl puts a file there that is not UTF-8.
	for key, value := range o.Get("binaryData").Entries() {
		data, err := base64.StdEncoding.DecodeString(value.Text())
		add(key, data)
		if err != nil {
			value.Failf("is not base64; put plain text under data")
		}
	}
	slices.SortFunc(captures, func(a, b topology.Capture) int { return strings.Compare(a.Key, b.Key) })
	return captures
}

// recognise adds the ConfigMaps that name no source, and hold something in the job's format.
func (s *site) recognise(j *job, configMaps []*krm.Object) {
	extensions := map[string]bool{}
	strangers := map[*krm.Object][]topology.Capture{}
	for _, o := range configMaps {
		if captures := capturesIn(o); hasMark(captures, j.Source) {
			j.holders = append(j.holders, o)
			for _, c := range captures {
				extensions[path.Ext(c.Key)] = true
			}
		} else if !slices.ContainsFunc(s.sources, func(other topology.Source) bool { return hasMark(captures, other) }) {
			strangers[o] = captures
		}
	}
	// A capture that failed bears no mark, but is named like the others.
	for _, o := range configMaps {
		if slices.ContainsFunc(strangers[o], func(c topology.Capture) bool { return path.Ext(c.Key) != "" && extensions[path.Ext(c.Key)] }) {
			j.partial = true
			s.call.Warn(o.Errorf("was passed over, since it holds nothing that the source %s knows; if it is a capture, capture again", j.Name))
		}
	}
}

func hasMark(captures []topology.Capture, source topology.Source) bool {
	return slices.ContainsFunc(captures, func(c topology.Capture) bool {
		text := strings.ToLower(c.Text)
		return slices.ContainsFunc(source.Marks, func(mark string) bool { return strings.Contains(text, mark) })
	})
}

// isPlaceholder reports whether a ConfigMap is an injection point that is still to be filled.
func isPlaceholder(o *krm.Object) bool {
	return o.Annotation("kpt.dev/config-injection") != "" && o.Annotation("kpt.dev/injected-resource") == "" && o.Get("data").Len() == 0
}

// awaitsInjection reports whether a capture is yet to come. Porch renders a package once before it injects, and
// gives up on an error, so that is a condition.
func (s *site) awaitsInjection(jobs []job) bool {
	condition := krm.Condition{Type: captured, True: true, Reason: "Captured"}
	for _, j := range jobs {
		if i := slices.IndexFunc(j.holders, isPlaceholder); i >= 0 {
			condition = krm.Condition{Type: captured, Reason: "NoCapture", Message: j.holders[i].String() + " holds no capture yet; inject the site's"}
		}
	}
	if s.pkg.Kptfile != nil && (!condition.True || len(jobs) > 0 && slices.Contains(s.pkg.Gates(), captured)) {
		s.pkg.AddGate(captured)
		s.pkg.Conditions().Set(condition)
	} else if !condition.True {
		s.report(krm.Warning, errors.New(condition.Message))
	}
	return !condition.True
}

// readNodes gathers the package's Nodes and those of the setting.
func (s *site) readNodes() error {
	objects := s.pkg.Of(labels.NodeType())
	if s.Nodes != nil {
		given, err := krm.Parse(cmp.Or(s.Nodes.Path, "nodes"), []byte(s.Nodes.Text))
		if err != nil {
			return err
		} else if !slices.ContainsFunc(given, func(o *krm.Object) bool { return o.Is(labels.NodeType()) }) {
			return fmt.Errorf("%s holds no Node; give the output of `kubectl get nodes -o yaml`", cmp.Or(s.Nodes.Path, "the setting nodes"))
		}
		objects = append(objects, given...)
	}
	nodes, err := labels.Nodes(objects)
	if err == nil {
		s.nodes, err = labels.Merge(nodes)
	}
	return err
}

// markInputs keeps the dumps and captures from being applied, unless they say themselves that they are to be.
func (s *site) markInputs(jobs []job) {
	inputs := s.pkg.Of(labels.NodeType())
	for _, j := range jobs {
		inputs = append(inputs, j.holders...)
	}
	for _, o := range inputs {
		if o.Annotation(krm.LocalConfig) == "" {
			o.SetAnnotation(krm.LocalConfig, "true")
		}
	}
}
