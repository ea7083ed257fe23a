package peers

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Offer is a package's objects of one type, as a Config holds them, or why they are not ready.
type Offer struct {
	Objects []Object
	Waiting string
}

// Object is a peer's object, encoded.
type Object struct {
	Name string
	JSON json.RawMessage
}

// SiteOf describes a package. clusters gives the labels of the fleet's clusters; the package's own copy of its
// WorkloadCluster has none after injection.
func SiteOf(pkg *krm.Package, clusters map[string]map[string]string) *Site {
	s := &Site{Name: pkg.Name(), Provides: pkg.Kptfile.Annotation(layout.ProvidesKey), Cluster: workloadcluster.SiteOf(pkg)}
	labels, known := clusters[s.Cluster]
	if own := nephio.WorkloadCluster.In(pkg); !known && len(own) == 1 {
		labels = own[0].Labels()
	}
	s.Labels = labels
	return s
}

// Take fills in what the site's package offers of the given types. An NFDeployment counts once it has its addresses,
// even while it waits for peers of its own, so that functions which need each other settle in one pass.
func (s *Site) Take(pkg *krm.Package, types []krm.Type) {
	for _, t := range types {
		if _, taken := s.Offer[t]; taken {
			continue
		}
		if s.Offer == nil {
			s.Offer = map[krm.Type]Offer{}
		}
		s.Offer[t] = offerOf(pkg, t)
	}
}

func offerOf(pkg *krm.Package, t krm.Type) Offer {
	objects := pkg.Of(t)
	if len(objects) == 0 {
		return Offer{Waiting: "it has no " + t.Kind + "; add one, or correct the injector"}
	}
	conditions := nephio.Conditions{Conditions: pkg.Conditions()}
	var offer Offer
	for _, o := range objects {
		peer := o.Clone().StripUpstream()
		peer.Root().Delete("status")
		if nephio.NFDeployment.Is(o) {
			if !layout.IsGenerated(pkg) {
				if _, unusable := workloadcluster.Of(pkg); unusable != nil {
					return Offer{Waiting: nephio.CauseOf(unusable)}
				}
				if cause := nf.Waiting(pkg, conditions, o, nephio.Interface, nephio.DataNetwork); cause != "" {
					return Offer{Waiting: cause}
				}
				nf.Fill(pkg, peer, nf.Gone(pkg, conditions))
			}
			peer.Get("spec").Delete("parametersRefs")
			// The order would otherwise tell whether the package had been rendered before.
			peer.Get("spec").SortEntries(strings.Compare)
		} else if condition, known := conditions.Get(string(nephio.RefOf(o))); known && !condition.True {
			return Offer{Waiting: condition.Message}
		}
		offer.Objects = append(offer.Objects, Object{Name: o.Name(), JSON: peer.Root().JSON()})
	}
	return offer
}

// Gather returns the objects that the peers offer for a need, sorted by name, or the cause if one of them cannot yet.
func Gather(need Need, found []*Site) (objects krm.Value, cause string, err error) {
	var all []Object
	owner := map[string]*Site{}
	for _, s := range found {
		for _, t := range need.Types {
			offer := s.Offer[t]
			if offer.Waiting != "" {
				return krm.Value{}, fmt.Sprintf("%s waits for %s: %s", need.From.ID, s, offer.Waiting), nil
			}
			for _, o := range offer.Objects {
				if first := owner[o.Name]; first != nil {
					return krm.Value{}, "", need.From.Errorf("", "would get two Configs of one name, since both %s and %s have an object %s; rename one",
						first, s, o.Name)
				}
				owner[o.Name], all = s, append(all, o)
			}
		}
	}
	slices.SortFunc(all, func(a, b Object) int { return strings.Compare(a.Name, b.Name) })
	raw := make([]json.RawMessage, len(all))
	for i, o := range all {
		raw[i] = o.JSON
	}
	objects, err = krm.ValueOf(raw)
	return objects, "", err
}
