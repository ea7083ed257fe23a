package kubeversion

// These kinds are requests and records that programs make. Packages seldom hold them, and v1 asks for facts that only
// their author has.

func convertSigningRequest(f *fitting, _, to api) {
	if !to.isStable() {
		return
	}
	spec := f.object.Get("spec")
	if signer := spec.Get("signerName"); signer.Text() == "" || signer.Text() == "kubernetes.io/legacy-unknown" {
		f.fail(signer, "must name a signer in %s, where kubernetes.io/legacy-unknown is no longer one; add the signer that should issue the certificate", to.version)
	}
	if usages := spec.Get("usages"); usages.Len() == 0 {
		f.fail(usages, "is required by %s, and each signer takes only certain ones; list them (the old default was digital signature and key encipherment)", to.version)
	}
}

func convertEvent(f *fitting, _, to api) {
	if !to.isStable() {
		return
	}
	for _, key := range []string{"action", "reason", "reportingController", "reportingInstance"} {
		if field := f.object.Get(key); field.Text() == "" {
			f.fail(field, "is required by %s, and only the event's author knows it; add it, or remove the Event", to.version)
		}
	}
	for _, key := range []string{"eventTime", "type"} {
		if field := f.object.Get(key); field.Text() == "" {
			f.fail(field, "is missing, and %s creates no event without it; add it", to.version)
		}
	}
	f.object.Get("series").Delete("state")
}

// convertAccessReview only ever goes up, since every target serves v1.
func convertAccessReview(f *fitting, _, _ api) { f.object.Get("spec").Rename("group", "groups") }
