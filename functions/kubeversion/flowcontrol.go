package kubeversion

import (
	"path"

	"github.com/specialize/specialize/lib/krm"
)

const preserveZero = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"

func sharesKey(a api) string {
	if version := path.Base(a.version); version == "v1beta1" || version == "v1beta2" {
		return "assuredConcurrencyShares"
	}
	return "nominalConcurrencyShares"
}

// convertPriorityLevel keeps the meaning of 0 shares, which is 30 in the betas unless v1beta3's annotation is there.
func convertPriorityLevel(f *fitting, from, to api) {
	limited, annotation := f.object.Get("spec", "limited"), f.object.Get("metadata", "annotations", preserveZero)
	shares := limited.Get(sharesKey(from))
	annotated := path.Base(from.version) == "v1beta3" && annotation.Exists()
	zero := shares.Int() == 0 && (annotated || from.isStable() && shares.Exists())
	f.object.SetAnnotation(preserveZero, "")
	switch {
	case !limited.Exists():
	case !zero:
		if shares.Exists() && shares.Int() == 0 {
			shares.Set(krm.Int(30))
		}
	case to.isStable():
		shares.Set(krm.Int(0))
	case path.Base(to.version) == "v1beta3":
		f.warn(shares, "is 0, which the annotation %s keeps; a server that does not know the annotation gives the level 30 shares, "+
			"so read the object back once it is applied", preserveZero)
		f.object.Get("metadata", "annotations", preserveZero).Set(krm.Str(""))
	default:
		f.fail(shares, "is 0, which %s would read as 30; give the level at least 1 share", to.version)
	}
	limited.Rename(sharesKey(from), sharesKey(to))
}
