package nodetemplate

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// cloud is one dialect of scale-from-zero tags.
type cloud struct {
	name, prefix, separator string
	escape                  *strings.Replacer
	longestKey              int
	// notInResource is what the autoscaler misreads in a resource's name.
	notInResource string
}

func awsTags() cloud {
	return cloud{name: "aws", prefix: "k8s.io/cluster-autoscaler/node-template/", separator: "/", escape: strings.NewReplacer(), longestKey: 128}
}

func azureTags() cloud {
	return cloud{
		name: "azure", prefix: "k8s.io_cluster-autoscaler_node-template_", separator: "_",
		escape: strings.NewReplacer("_", "~2", "/", "_"), longestKey: 512, notInResource: "_",
	}
}

// key returns a tag's key.
func (c cloud) key(class, name string) string {
	return c.prefix + class + c.separator + c.escape.Replace(name)
}

// tags returns the tags of a template with the given labels, and what none can express.
func (c cloud) tags(t *template, labels map[string]string) (tags map[string]string, unwritten []string) {
	tags = map[string]string{}
	put := func(class, key, value string) {
		if tag := c.key(class, key); len(tag) > c.longestKey {
			unwritten = append(unwritten, key+" (its tag's key would be too long)")
		} else {
			tags[tag] = value
		}
	}
	for key, value := range labels {
		put("label", key, value)
	}
	strongest := map[string]corev1.Taint{}
	for _, taint := range t.room.node.Spec.Taints {
		if other, has := strongest[taint.Key]; has {
			if strength(other.Effect) > strength(taint.Effect) {
				taint, other = other, taint
			}
			unwritten = append(unwritten, "the taint "+other.ToString()+" (a key has one tag, and so one effect)")
		}
		strongest[taint.Key] = taint
	}
	for key, taint := range strongest {
		put("taint", key, taint.Value+":"+string(taint.Effect))
	}
	allocatable := t.room.node.Status.Allocatable
	for _, name := range offered(allocatable) {
		if strings.ContainsAny(string(name), c.notInResource) {
			unwritten = append(unwritten, "the resource "+string(name)+" (its underscore would be read as a slash)")
		} else {
			put("resources", string(name), amountText(name, allocatable[name]))
		}
	}
	for driver := range deviceCounts(t.slices) {
		unwritten = append(unwritten, "the devices of "+driver+" (no tag describes a DRA driver)")
	}
	slices.Sort(unwritten)
	return tags, unwritten
}

func (j *job) writeTags(c cloud, templates []*template) error {
	var want []*krm.Object
	wanted := map[string]bool{}
	for _, t := range templates {
		labels := j.hintLabels(t)
		tags, unwritten := c.tags(t, labels)
		if len(unwritten) > 0 {
			j.warnf("the %s tags of group %s leave out %s; keep one node in the group if pods depend on that", c.name, t.group.name, diag.Some(unwritten, ", "))
		}
		if err := j.limitTags(c, t.group, tags, labels); err != nil {
			return err
		}
		name := c.name + "-" + strings.TrimPrefix(t.group.naming.node(), namePrefix)
		o := krm.New(layout.NodeGroupTagsType(), name).SetAnnotation(krm.LocalConfig, "true").SetAnnotation(groupKey, t.group.name)
		o.Path, wanted[name] = outputPath(name), true
		o.Get("spec").Set(krm.Map().With("cloud", krm.Str(c.name)).With("group", krm.Str(t.group.name)).With("tags", krm.StrMap(tags)))
		want = append(want, o)
	}
	owned := map[*krm.Object]bool{}
	for _, o := range slices.SortedFunc(slices.Values(j.tagSets), byID) {
		if o.Annotation(groupKey) != "" && o.Get("spec", "cloud").Text() == c.name && (wanted[o.Name()] || !j.KeepEmptyGroups) {
			owned[o] = true
			if !wanted[o.Name()] {
				j.noteRemoval(o)
			}
		}
	}
	_, err := j.pkg.Sync(krm.Generated{Want: want, Owns: func(o *krm.Object) bool { return owned[o] }, Exact: []string{"spec"}})
	return err
}
