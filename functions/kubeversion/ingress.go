package kubeversion

import "github.com/specialize/specialize/lib/krm"

const ingressClassAnnotation = "kubernetes.io/ingress.class"

func convertIngress(f *fitting, from, to api) {
	spec := f.object.Get("spec")
	var paths []krm.Field
	for _, rule := range spec.Get("rules").Items() {
		paths = append(paths, rule.Get("http", "paths").Items()...)
	}
	switch {
	case to.isStable():
		spec.Rename("backend", "defaultBackend")
		f.raiseBackend(spec.Get("defaultBackend"))
		for _, path := range paths {
			if !path.Get("pathType").Exists() {
				path.SetAfter("path", "pathType", krm.Str("ImplementationSpecific"))
			}
			f.raiseBackend(path.Get("backend"))
		}
	case from.isStable():
		spec.Rename("defaultBackend", "backend")
		lowerBackend(spec.Get("backend"))
		for _, path := range paths {
			lowerBackend(path.Get("backend"))
		}
	}
}

func (f *fitting) raiseBackend(backend krm.Field) {
	name, port := backend.Get("serviceName"), backend.Get("servicePort")
	if !name.Exists() && !port.Exists() {
		return
	}
	if name.Text() == "" || port.Text() == "" {
		f.fail(backend, "needs both serviceName and servicePort; add the one that is missing")
		return
	}
	key := "number"
	if port.IsString() {
		key = "name"
		if isDigits(port.Text()) {
			f.fail(port, "is the string %q, and a port's name cannot be a number; take away the quotes", port.Text())
		}
	}
	backend.Nest("service", "serviceName", "servicePort")
	service := backend.Get("service")
	service.Rename("serviceName", "name")
	service.Nest("port", "servicePort")
	service.Get("port").Rename("servicePort", key)
}

func isDigits(s string) bool {
	for _, r := range s {
		if r < '0' || r > '9' {
			return false
		}
	}
	return true
}

func lowerBackend(backend krm.Field) {
	service := backend.Get("service")
	service.Rename("name", "serviceName")
	if port := service.Get("port"); port.Get("name").Text() != "" {
		port.Delete("number")
		port.Rename("name", "servicePort")
	} else {
		port.Delete("name")
		port.Rename("number", "servicePort")
	}
	service.Unnest("port")
	backend.Unnest("service")
}

// annotateIngressClass stands in for spec.ingressClassName.
func annotateIngressClass(f *fitting, h hit) {
	annotation := f.object.Get("metadata", "annotations", ingressClassAnnotation)
	if annotation.Exists() && annotation.Text() != h.value.Text() {
		f.fail(h.value, "does not exist in Kubernetes %s, and the annotation %s names another class; make them agree", f.target, ingressClassAnnotation)
		return
	}
	f.mend(krm.Info, h.value, "moved to the annotation "+ingressClassAnnotation, "does not exist in Kubernetes %s", f.target)
	annotation.Set(h.value.Copy())
	h.remove()
}
