// Package observed reads what kubectl has dumped from each cluster, and holds it against the packages that should run there.
package observed

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/health"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Dir is the folder of the dumps, one for each cluster and named after it.
const Dir = layout.Observed

// dump is what is known of one cluster.
type dump struct {
	// unusable is why none of it can be trusted, and damaged is true if that is a file which is cut off.
	unusable string
	damaged  bool

	objects []*object
	byName  map[named][]*object
	// versions has the apiVersion of each kind that the dump holds.
	versions map[groupKind]string
}

// named is an object's name in any namespace.
type named struct {
	groupKind
	name string
}

func newDump() *dump { return &dump{byName: map[named][]*object{}, versions: map[groupKind]string{}} }

func (d *dump) add(o *object) {
	id := o.id()
	key := named{kindOf(id.Type), id.Name}
	twin := d.get(id)
	if twin != nil && twin.from == o.from && bytes.Equal(twin.encoded, o.encoded) {
		return // two commands that write one file may both print it
	}
	// Nothing tells which of two dumps is the later.
	if twin != nil && d.unusable == "" {
		d.unusable = fmt.Sprintf("the cluster is dumped twice, with %s and %s; keep one dump", twin.from, o.from)
	}
	d.objects, d.byName[key] = append(d.objects, o), append(d.byName[key], o)
	d.versions[key.groupKind] = id.APIVersion
}

// get returns the object that has exactly this namespace and name, or nil.
func (d *dump) get(id krm.ID) *object {
	for _, o := range d.byName[named{kindOf(id.Type), id.Name}] {
		if o.id().Namespace == id.Namespace {
			return o
		}
	}
	return nil
}

// counterpart returns the object that one of a package became, or nil. An agent gives a namespace to an object that
// needs one, and an API server takes it from an object that cannot have one.
func (d *dump) counterpart(id krm.ID) *object {
	in := func(namespace string) *object {
		return d.get(krm.ID{Type: id.Type, Namespace: namespace, Name: id.Name})
	}
	if found := cmp.Or(in(id.Namespace), in("")); found != nil || id.Namespace != "" {
		return found
	}
	if anywhere := d.byName[named{kindOf(id.Type), id.Name}]; len(anywhere) == 1 {
		return anywhere[0]
	}
	return in("default")
}

// has reports whether the dump holds any object of a kind.
func (d *dump) has(t krm.Type) bool { return d.versions[kindOf(t)] != "" }

// covers reports whether an object that the dump lacks is absent from the cluster, and not merely left out of the dump.
func (d *dump) covers(t krm.Type) bool { return isWorkload(t) || len(d.objects) == 0 || d.has(t) }

// deploymentsOf returns the Deployments that run an NFDeployment.
func (d *dump) deploymentsOf(nf *object) []*object {
	id := nf.id()
	var found []*object
	for _, o := range d.objects {
		isNamed := o.owner == "" && (o.id().Name == id.Name || o.id().Name == health.DeploymentName(nf.nf.Provider))
		if o.id().Namespace == id.Namespace && o.id().Is(operators.DeploymentType()) && (isNamed || o.owner == id.Kind+"/"+id.Name) {
			found = append(found, o)
		}
	}
	return found
}

// file is one attachment, read.
type file struct {
	path    string
	err     error
	blank   bool
	objects []*object
}

func readFile(f krm.File) file {
	objects, err := krm.Parse(f.Path, f.Data)
	read := file{path: f.Path, err: err}
	for _, o := range objects {
		if o.Name() == "" && o.Get("items").IsList() {
			read.err = fmt.Errorf("its kind is %s, and not List", o.Type().Kind)
		} else if o.Name() == "" {
			read.err = fmt.Errorf("a %s in it has no name", o.Type().Kind)
		}
		read.objects = append(read.objects, readObject(o))
	}
	// An empty List says that nothing is deployed. A file of no documents says only that kubectl failed.
	read.blank = err == nil && len(objects) == 0 && !regexp.MustCompile(`List\b`).Match(krm.Text(f.Data))
	return read
}

// dumps holds the dumps of a fleet, by cluster.
type dumps struct {
	of    map[string]*dump
	known map[string]string // the site for each name that a file may have
	// strays is what belongs to no cluster.
	strays []error
}

// readDumps reads some files, and those of the objects that came from a cluster.
func readDumps(attachments []krm.File, objects []*krm.Object, known map[string]string) (*dumps, error) {
	files := make([]file, len(attachments))
	if err := parallel.Each(len(files), func(i int) error {
		files[i] = readFile(attachments[i])
		return nil
	}); err != nil {
		return nil, err
	}
	d := &dumps{of: map[string]*dump{}, known: known}
	for _, f := range files {
		d.addFile(f)
	}
	for _, o := range objects {
		if IsDump(o) {
			d.add(readObject(o))
		}
	}
	return d, nil
}

func (d *dumps) cluster(name string) *dump {
	if d.of[name] == nil {
		d.of[name] = newDump()
	}
	return d.of[name]
}

// clusterOfFile returns the cluster that a file in Dir is named after, or "".
func (d *dumps) clusterOfFile(name string) string {
	if path.Dir(name) != Dir {
		return ""
	}
	return d.known[strings.TrimSuffix(path.Base(name), path.Ext(name))]
}

func (d *dumps) addFile(f file) {
	name := d.clusterOfFile(f.path)
	if name == "" && !slices.ContainsFunc(f.objects, func(o *object) bool { return o.cluster != "" }) {
		d.strays = append(d.strays, fmt.Errorf("%s is named after no cluster here, and is not counted; rename or remove it", f.path))
		return
	}
	if name != "" {
		d.cluster(name).distrust(f)
	}
	for _, o := range f.objects {
		d.add(o)
	}
}

// distrust marks the dump as unusable if one of its files is.
func (d *dump) distrust(f file) {
	if f.err != nil {
		first, _, _ := strings.Cut(nephio.CauseOf(f.err), "\n")
		d.unusable, d.damaged = fmt.Sprintf("%s is cut off, or is no dump (%s)", f.path, first), true
	} else if f.blank && d.unusable == "" {
		d.unusable = f.path + " is empty, as kubectl leaves it when it cannot reach the cluster, or the cluster lacks a CRD"
	}
}

// add files an object. Its file's name wins over its annotation, which may have come with it from another cluster's package.
func (d *dumps) add(o *object) {
	name := cmp.Or(d.clusterOfFile(o.from.File), d.known[o.cluster], o.cluster)
	if name != "" {
		d.cluster(name).add(o)
	} else if o.isNF() {
		d.strays = append(d.strays, o.from.Errorf("", "is from no known cluster, and is not counted; put it in %s/<cluster>.yaml, or annotate it with %s",
			Dir, nephio.ClusterNameKey))
	}
}
