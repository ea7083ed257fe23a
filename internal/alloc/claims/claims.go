// Package claims turns a package's claims into the ledger's requests, and writes the answers back.
package claims

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Kinds selects which claims a run handles: addresses, VLANs or both.
type Kinds struct{ Addresses, VLANs bool }

// Requests is what a package asks for, as plain values.
type Requests struct {
	Package string
	// From is the package's Kptfile.
	From      diag.Origin
	Addresses []*ledger.Request
	VLANs     []*ledger.VLANRequest
	// Labels holds the labels of the package's own WorkloadCluster. The plan root's WorkloadCluster wins over it.
	Labels map[string]string
	// Waits lists the clusters in which the package may have entries that it cannot ask for now.
	Waits []string
}

// Clusters returns the clusters that the requests are in.
func (r Requests) Clusters() []string {
	var clusters []string
	note := func(cluster string) {
		if !slices.Contains(clusters, cluster) {
			clusters = append(clusters, cluster)
		}
	}
	for _, request := range r.Addresses {
		note(request.Cluster)
	}
	for _, request := range r.VLANs {
		note(request.Cluster)
	}
	return clusters
}

// Claims is a package's requests together with the objects that they came from.
type Claims struct {
	Requests
	pkg              *krm.Package
	addresses, vlans []*krm.Object
	waiting          []waiting
	parents          map[nephio.Ref]*krm.Object
}

type waiting struct {
	claim *krm.Object
	cause string
}

// Read reads a package's claims. What is wrong with one becomes a fault of the object.
func Read(pkg *krm.Package, kinds Kinds) *Claims {
	c := &Claims{pkg: pkg}
	c.Package = pkg.Name()
	var types []krm.Type
	if kinds.Addresses {
		types = append(types, nephio.IPClaim.Type(), nephio.IPPrefix.Type())
	}
	if kinds.VLANs {
		types = append(types, nephio.VLANClaim.Type(), nephio.VLAN.Type())
	}
	if layout.IsGenerated(pkg) {
		c.Waits = []string{workloadcluster.SiteOf(pkg)}
		return c
	}
	objects := slices.DeleteFunc(pkg.Of(types...), func(o *krm.Object) bool { return o.Annotation(nephio.DeleteKey) == "true" })
	if len(objects) == 0 {
		return c
	}
	if pkg.Kptfile == nil {
		objects[0].Root().Failf("mandatory Kptfile is missing from the package; add one with `kpt pkg init`, and keep it in the input")
		return c
	}
	if c.Package == "" || strings.Contains(c.Package, "/") {
		pkg.Kptfile.Get("metadata", "name").Failf("%q cannot name the package in a plan; give it a name without slashes", c.Package)
	}
	c.From, c.parents = diag.OriginOf(pkg.Kptfile), map[nephio.Ref]*krm.Object{}
	for _, o := range pkg.Of(nephio.Interface.Type(), nephio.DataNetwork.Type()) {
		c.parents[nephio.RefOf(o)] = o
	}
	cluster, unusable := workloadcluster.Of(pkg)
	ownCluster := len(nephio.WorkloadCluster.In(pkg)) == 1
	if ownCluster {
		c.Labels = nephio.WorkloadCluster.In(pkg)[0].Labels()
	}
	for _, o := range objects {
		_, isGenerated := c.parents[nephio.OwnerOf(o)]
		if cluster.Name != "" && !isGenerated { // Only an attachment needs the cluster's CNIs and master interface.
			c.read(o, cluster.Name, nil, ownCluster)
		} else {
			c.read(o, cluster.Name, unusable, ownCluster)
		}
	}
	return c
}

// read adds one claim. In a package that is for no one cluster, a claim may name its own.
func (c *Claims) read(o *krm.Object, cluster string, unusable error, ownCluster bool) {
	isVLAN := nephio.VLANClaim.Is(o) || nephio.VLAN.Is(o)
	named := o.Get("spec", "selector", "matchLabels", nephio.ClusterNameKey)
	if isVLAN {
		named = o.Get("spec", "vlanIndex", "name")
	} else if !named.Exists() {
		named = o.Get("spec", "labels", nephio.ClusterNameKey)
	}
	switch name := named.Text(); {
	case unusable == nil && name != "" && name != cluster:
		named.Failf("is %s, but the package is for cluster %s; correct it", name, cluster)
		return
	case unusable == nil:
	case ownCluster || name == "":
		c.waiting = append(c.waiting, waiting{o, nephio.CauseOf(unusable)})
		for _, possible := range []string{cluster, name} {
			if possible != "" && !slices.Contains(c.Waits, possible) {
				c.Waits = append(c.Waits, possible)
			}
		}
		return
	case !layout.IsName(name):
		named.Failf("%q %s", name, layout.NameRule)
		return
	default:
		cluster = name
	}
	claimant := ledger.Claimant{Cluster: cluster, From: diag.OriginOf(o), LookupOnly: o.Get("metadata", "annotations", nephio.ActionKey).Exists()}
	if parent := c.parents[nephio.OwnerOf(o)]; parent != nil {
		claimant.From = diag.OriginOf(parent) // which is what the user wrote
	}
	if isVLAN {
		c.VLANs, c.vlans = append(c.VLANs, c.readVLAN(o, claimant)), append(c.vlans, o)
	} else {
		c.Addresses, c.addresses = append(c.Addresses, c.readAddress(o, claimant)), append(c.addresses, o)
	}
}

// holder names a claim by its requirement, and never by the network function, whose name changes.
func (c *Claims) holder(o *krm.Object) string {
	switch owner := nephio.OwnerOf(o); {
	case owner.Is(nephio.Interface):
		return c.Package + "/" + owner.Name()
	case owner.Is(nephio.DataNetwork):
		pool := strings.TrimPrefix(o.Name(), nephio.Ref(o.Annotation(nephio.ForKey)).Name()+"-")
		return c.Package + "/" + owner.Name() + "/" + strings.TrimPrefix(pool, owner.Name()+"-")
	}
	return c.Package + "/" + o.Name()
}

func (c *Claims) readVLAN(o *krm.Object, claimant ledger.Claimant) *ledger.VLANRequest {
	spec, status := o.Get("spec"), o.Get("status")
	spec.Only("vlanIndex", "vlanID", "range", "labels", "selector")
	if spec.Get("selector", "matchLabels").Len()+spec.Get("selector", "matchExpressions").Len() > 0 {
		spec.Get("selector").Failf("is not supported, since VLAN ids have no labels; remove it, and ask for a vlanID or a range")
	}
	r := &ledger.VLANRequest{Claimant: claimant, Size: 1, Static: readID(spec.Get("vlanID"))}
	if field := spec.Get("range"); field.Text() != "" {
		size, err := strconv.Atoi(field.Text())
		switch {
		case spec.Get("vlanID").Exists():
			field.Failf("is given together with vlanID; keep one")
		case err != nil:
			r.Static = parse.Field(field, ledger.ParseVLANs)
		case size < 1 || size > ledger.LastVLAN-ledger.FirstVLAN+1:
			field.Failf("asks for %d ids; ask for 1 to %d, or write a range such as 100:199", size, ledger.LastVLAN-ledger.FirstVLAN+1)
		default:
			r.Size = size
		}
	}
	r.Size = max(r.Size, r.Static.Count)
	r.Current = readID(status.Get("vlanID"))
	if text := status.Get("vlanRange").Text(); text != "" && r.Current.Count == 0 {
		// Nephio answers a claim for a size with placeholder text, which is no value to keep.
		r.Current, _ = ledger.ParseVLANs(text)
	}

	shared := o.Annotation(nephio.VLANClaimNameKey)
	if network, ok := strings.CutSuffix(shared, nf.BridgeName("", claimant.Cluster)); ok && network != "" && r.Size == 1 {
		r.Network = network
	} else if shared != "" {
		r.Holder = shared
	} else {
		r.Holder = c.holder(o)
	}
	return r
}

func readID(field krm.Field) ledger.Range {
	if !field.Exists() {
		return ledger.Range{}
	}
	ids, err := ledger.ParseVLANs(strconv.Itoa(parse.Decimal(field)))
	if err != nil {
		field.Failf("%v", err)
	}
	return ids
}

// Answer writes the answers into the claims and their conditions. A claim without one keeps its status, and gets the
// cause that unanswered gives for its holder or network.
func (c *Claims) Answer(unanswered func(claim *krm.Object, subject string) string) {
	if c.parents == nil {
		return
	}
	conditions := nephio.Conditions{Conditions: c.pkg.Conditions()}
	record := func(o *krm.Object, answered bool, subject string) {
		cause := ""
		if !answered {
			cause = unanswered(o, subject)
		}
		conditions.Record(nephio.RefOf(o), nephio.OwnerOf(o), cause)
	}
	for i, o := range c.addresses {
		value, ok := c.Addresses[i].Answer()
		record(o, ok, c.Addresses[i].Holder)
		if !ok {
			continue
		}
		o.Get("status", "prefix").Set(krm.Str(value.Prefix.String()))
		if value.Gateway.IsValid() && nephio.IPClaim.Is(o) {
			o.Get("status", "gateway").Set(krm.Str(value.Gateway.String()))
		} else {
			o.Get("status").Delete("gateway")
		}
	}
	for i, o := range c.vlans {
		ids, ok := c.VLANs[i].Answer()
		record(o, ok, cmp.Or(c.VLANs[i].Holder, "the VLAN of network "+c.VLANs[i].Network))
		if !ok {
			continue
		}
		key, other, value := "vlanID", "vlanRange", krm.Int(ids.First)
		if o.Get("spec", "range").Text() != "" {
			key, other, value = other, key, krm.Str(strconv.Itoa(ids.First)+":"+strconv.Itoa(ids.Last()))
		}
		o.Get("status", key).Set(value)
		o.Get("status").Delete(other)
	}
	for _, w := range c.waiting {
		conditions.Wait(nephio.RefOf(w.claim), nephio.OwnerOf(w.claim), w.cause)
	}
}
