package diag

import (
	"cmp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/specialize/specialize/lib/krm"
)

// familiar has the names that people know common kinds by. No rule gives a kind's plural, so others go by their kind.
var familiar = [...]struct{ apiVersion, kind, resource string }{
	{"v1", "ConfigMap", "configmaps"},
	{"v1", "Namespace", "namespaces"},
	{"v1", "Service", "services"},
	{"v1", "ServiceAccount", "serviceaccounts"},
	{"apps/v1", "DaemonSet", "daemonsets"},
	{"apps/v1", "Deployment", "deployments"},
	{"apps/v1", "StatefulSet", "statefulsets"},
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions"},
	{"k8s.cni.cncf.io/v1", "NetworkAttachmentDefinition", "network-attachment-definitions"},
	{"rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles"},
	{"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings"},
	{"rbac.authorization.k8s.io/v1", "Role", "roles"},
	{"rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings"},
	{"ref.nephio.org/v1alpha1", "Config", "configs.ref.nephio.org"},
	{"workload.nephio.org/v1alpha1", "NFDeployment", "nfdeployments"},
}

// resource names a type with its version, since a cluster would otherwise answer in the version that it prefers.
func resource(t krm.Type) string {
	for _, f := range familiar {
		if f.apiVersion == t.APIVersion && f.kind == t.Kind {
			return f.resource
		}
	}
	group, version, hasGroup := strings.Cut(t.APIVersion, "/")
	if !hasGroup {
		return t.Kind
	}
	return t.Kind + "." + version + "." + group
}

// KubectlGet returns the command that prints all objects of some types. An empty context stands for the current one.
func KubectlGet(context string, types []krm.Type) string {
	resources := make([]string, len(types))
	for i, t := range types {
		resources[i] = resource(t)
	}
	slices.Sort(resources)
	return command(context, "get", strings.Join(slices.Compact(resources), ","), "-A", "-o", "yaml")
}

// SaveOutput returns the command that writes what another prints to a file.
func SaveOutput(command, file string) string { return command + " > " + shellescape.Quote(file) }

// KubectlDelete returns the command that deletes objects of one namespace, in the given order.
func KubectlDelete(context string, objects ...krm.ID) string {
	args := []string{"-n", cmp.Or(objects[0].Namespace, "default"), "delete"}
	for _, id := range objects {
		args = append(args, resource(id.Type)+"/"+id.Name)
	}
	return command(context, args...)
}

func command(context string, args ...string) string {
	words := []string{"kubectl"}
	if context != "" {
		words = append(words, "--context", context)
	}
	return shellescape.QuoteCommand(append(words, args...))
}
