package mnnvl

import (
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const recordName = "mnnvl-record"

func recordType() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "MNNVLRecord"} }

// record is the memory of a package that is rendered in place: each set's annotations, or their absence, in each place.
type record struct {
	pkg     *krm.Package
	kept    bool
	site    string
	archive *archive // what the last run wrote
	entries []krm.Value
}

func openRecord(c *function.Context, pkg *krm.Package, setting *bool) *record {
	found := pkg.Of(recordType())
	piped := pkg.Kptfile != nil && pkg.Kptfile.Get("pipeline").Exists()
	r := &record{pkg: pkg, kept: len(found) > 0, archive: newArchive("in the record", piped)}
	if setting != nil {
		r.kept = *setting
	}
	if !r.kept {
		return r
	}
	r.site = siteName(pkg)
	for i, o := range found {
		if i > 0 {
			c.Fail(o.Errorf("is a second record in its package; remove one"))
		} else if o.Get("spec", "site").Text() == r.site {
			for _, entry := range o.Get("spec", "podCliqueSets").Items() {
				r.archive.add(readEntry(entry))
			}
		}
	}
	return r
}

// siteName is the name of the nearest WorkloadCluster. A package that has none goes by its own, which a clone changes too.
func siteName(pkg *krm.Package) string {
	for p := pkg; p != nil; p = p.Parent {
		if clusters := nephio.WorkloadCluster.In(p); len(clusters) == 1 {
			if name := workloadcluster.Name(clusters[0]); name != "" {
				return name
			}
		}
	}
	return pkg.Name()
}

func readEntry(entry krm.Field) snapshot {
	entry.Only("name", "namespace", "annotations", scalingGroupList, cliqueList)
	s := snapshot{
		scoped: scoped{entry.Get("namespace").Text(), entry.Get("name").Text()},
		marks:  map[place]marks{{}: readMarks(entry.Get("annotations"))},
	}
	for _, list := range []string{scalingGroupList, cliqueList} {
		for _, item := range entry.Get(list).Items() {
			s.marks[place{list, item.Get("name").Text()}] = readMarks(item.Get("annotations"))
		}
	}
	return s
}

func (r *record) add(o *krm.Object, spots []spot) {
	if !r.kept {
		return
	}
	annotations := func(s spot) krm.Value {
		texts := map[string]string{}
		for key, value := range s.marks {
			texts[key] = value.text
		}
		return krm.StrMap(texts).OrAbsent()
	}
	entry := krm.Map().With("name", krm.Str(o.Name())).With("namespace", krm.OptStr(o.Namespace())).With("annotations", annotations(spots[0]))
	for _, list := range []string{scalingGroupList, cliqueList} {
		var items []krm.Value
		for _, s := range spots {
			if s.list == list {
				items = append(items, krm.Map().With("name", krm.Str(s.name)).With("annotations", annotations(s)))
			}
		}
		entry.With(list, krm.Seq(items...).OrAbsent())
	}
	r.entries = append(r.entries, entry)
}

func (r *record) sync() error {
	generated := krm.Generated{Owns: func(o *krm.Object) bool { return o.Is(recordType()) }, Exact: []string{"spec"}}
	if len(r.entries) > 0 {
		o := krm.New(recordType(), recordName).SetAnnotation(krm.LocalConfig, "true")
		o.Path = recordName + ".yaml"
		o.Get("spec").Set(krm.Map().With("site", krm.OptStr(r.site)).With("podCliqueSets", krm.Seq(r.entries...)))
		generated.Want = []*krm.Object{o}
	}
	_, err := r.pkg.Sync(generated)
	return err
}
