package app

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Requests is what an App asks of the plan of one cluster, with the references replaced and the defaults filled in.
type Requests struct {
	app     *App
	cluster string
	// interfaces and pools have the settings of each of the App's, in its order.
	interfaces, pools []map[string]string
}

// RequestsOn returns what the App asks for on a cluster that has the given CNI plugins.
func (a *App) RequestsOn(cluster string, cnis []string, values *override.Values, known *networks.Set) (*Requests, error) {
	r := &Requests{app: a, cluster: cluster}
	var errs []error
	resolve := func(spec krm.Field) map[string]string {
		resolved, err := values.Resolve(a.Override, spec)
		if errors.Is(err, override.ErrPending) {
			err = spec.Errorf("depends on what the plans hand out; use only the cluster and the values here")
		}
		if errs = append(errs, err); err != nil {
			return map[string]string{}
		}
		return krm.NewFrom(resolved).Root().StringMap()
	}
	for _, i := range a.Interfaces {
		settings := resolve(i.Spec)
		settings["cni"] = cmp.Or(settings["cni"], defaultCNI(cnis))
		if settings["networkName"] == "" && known.Routes(settings["network"]).Named[i.Name] != nil {
			settings["networkName"] = i.Name
		}
		if vlan := strings.ToLower(settings["vlan"]); !slices.Contains([]string{"", "true", "yes", "on", "false", "no", "off"}, vlan) {
			errs = append(errs, i.Spec.Get("vlan").Errorf("is %s, and says only whether the interface is tagged; "+
				"write false or take it out, and choose the id on the Network or in the plan", vlan))
		}
		r.interfaces = append(r.interfaces, settings)
	}
	for _, p := range a.Pools {
		r.pools = append(r.pools, resolve(p.Spec))
	}
	return r, errors.Join(errs...)
}

// defaultCNI prefers macvlan, which carries any traffic and needs nothing else.
func defaultCNI(cnis []string) string {
	if len(cnis) == 0 || slices.Contains(cnis, string(cni.Macvlan)) {
		return string(cni.Macvlan)
	}
	return cnis[0]
}

// requestsFile holds an App's requirements while its package is rendered. It is never written.
const requestsFile = "app-requests.yaml"

// AddTo gives a package an Interface for each interface, and an IPClaim for each pool. Only the interfaces in nads get
// a NetworkAttachmentDefinition, in the given namespace.
func (r *Requests) AddTo(pkg *krm.Package, namespace string, nads []string) {
	add := func(o *krm.Object, field string) {
		o.Path = requestsFile
		o.SetAnnotation(krm.LocalConfig, "true").NameFields(func(path string) string { return r.app.nameField(field, path) })
		pkg.Add(o)
	}
	for n, i := range r.app.Interfaces {
		o := r.newInterface(i.Name, r.interfaces[n]).SetAnnotation(nephio.NamespaceKey, namespace)
		if !slices.Contains(nads, i.Name) {
			o.SetAnnotation(nf.OwnNADKey, "true")
		}
		add(o, "spec.interfaces."+i.Name)
	}
	for n, p := range r.app.Pools {
		add(r.newClaim(p, r.pools[n]), "spec.pools."+p.Name)
	}
}

func (r *Requests) newInterface(name string, settings map[string]string) *krm.Object {
	attachment := "vlan"
	if slices.Contains([]string{"false", "no", "off"}, strings.ToLower(settings["vlan"])) {
		attachment = "none"
	}
	spec := krm.Map().With("networkInstance", krm.Map().With("name", krm.Str(settings["network"]))).
		With("cniType", krm.Str(settings["cni"])).With("attachmentType", krm.Str(attachment))
	for _, key := range nf.AttachmentKeys() {
		if key != "cni" {
			spec.With(key, krm.OptStr(settings[key]))
		}
	}
	o := krm.New(nephio.Interface.Type(), name).SetAnnotation(nephio.NetworkNameKey, settings["networkName"]).
		SetAnnotation(nephio.ForKey, Type().APIVersion+"."+Type().Kind+"."+r.app.Name)
	o.Get("spec").Set(spec)
	return o
}

func (r *Requests) newClaim(p Pool, settings map[string]string) *krm.Object {
	const longestIPv4 = 32
	kind, family := "network", "ipv4"
	if p.Routed {
		kind = "pool"
	}
	length := strings.TrimPrefix(settings["prefixLength"], "/")
	if bits, _ := strconv.Atoi(length); bits > longestIPv4 { // the claim's reader refuses what is no number
		family = "ipv6"
	}
	o := krm.New(nephio.IPClaim.Type(), p.Name)
	o.Get("spec").Set(krm.Map().With("kind", krm.Str(kind)).With("createPrefix", krm.Bool(true)).With("prefixLength", krm.Str(length)).
		With("selector", nf.Selector(cmp.Or(strings.ToLower(settings["ipFamily"]), family), r.cluster, settings["networkName"])).
		With("networkInstance", krm.Map().With("name", krm.Str(settings["network"]))))
	return o
}

// fieldNames has what an App calls the fields of an Interface and an IPClaim, where it has another name.
var fieldNames = map[string]string{"networkInstance.name": "network", "cniType": "cni", "attachmentType": "vlan", "addressFamily": "ipFamily"}

// nameField names the App's field for a field of the object that stands for an interface or a pool.
func (a *App) nameField(requirement, field string) string {
	if key, inSpec := strings.CutPrefix(field, "spec."); inSpec {
		requirement += "." + cmp.Or(fieldNames[key], key)
	}
	return a.From.File + ": " + a.From.ID.String() + ": " + requirement
}

// Origin stands for an interface or a pool of an App on one cluster in the ledger's messages.
type Origin struct {
	app        *App
	field, dir string
}

// Own makes the ledger's messages about the requests of the App's interfaces and pools name the App's fields.
func (r *Requests) Own(requests claims.Requests) {
	own := func(c *ledger.Claimant) {
		object, _ := c.From.(diag.Origin)
		section := "spec.pools."
		if object.ID.Is(nephio.Interface.Type()) {
			section = "spec.interfaces."
		}
		if path.Base(object.File) == requestsFile {
			c.From = Origin{r.app, section + object.ID.Name, path.Dir(object.File)}
		}
	}
	for _, request := range requests.Addresses {
		own(&request.Claimant)
	}
	for _, request := range requests.VLANs {
		own(&request.Claimant)
	}
}

// Errorf returns an error that names the App, its field and the site.
func (o Origin) Errorf(field, format string, args ...any) error {
	return &krm.Problem{Detail: o.app.nameField(o.field, field) + " " + fmt.Sprintf(format, args...), Package: o.dir}
}

func (o Origin) String() string { return o.field + " of " + o.app.From.String() }
