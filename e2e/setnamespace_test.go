package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

func TestSetNamespaceMovesAGrantWithItsSubject(t *testing.T) {
	t.Parallel()
	const input = `apiVersion: v1
kind: Namespace
metadata: {name: example}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: system:aggregate-to-view}
subjects: [{kind: ServiceAccount, name: reader, namespace: example}]
`
	server := apiserver.Start(t, "1.34")
	server.Kubectl(t, product.Run(t, input, "set-namespace", "--", "namespace=edge").Must(t), "create", "-f", "-").Must(t)
	answer := server.Kubectl(t, "", "auth", "can-i", "list", "pods", "--namespace=edge", "--as=system:serviceaccount:edge:reader")
	assert.Equal(t, answer.Stdout, "yes\n", answer.Stderr)
}
