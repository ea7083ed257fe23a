package main

import (
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

type settings struct {
	Max int `key:"max" default:"3" site:"true" help:"The most replicas that a Deployment may have"`
}

func capReplicas() function.Function {
	info := function.Info{
		Name:    "cap-replicas",
		Summary: "Keep Deployments within what a site can run",
		Doc:     "Lowers `spec.replicas` of each Deployment to `max`, with a warning.",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		for _, pkg := range c.List.Packages() {
			s, err := c.SettingsFor(pkg)
			if err != nil {
				return err
			}
			for _, o := range pkg.Of(krm.Type{APIVersion: "apps/v1", Kind: "Deployment"}) {
				if replicas := o.Get("spec", "replicas"); replicas.Int() > s.Max {
					c.Warn(replicas.Errorf("was %d, and is now %d; raise max to keep it", replicas.Int(), s.Max))
					replicas.Set(krm.Int(s.Max))
				}
			}
		}
		return nil
	})
}
