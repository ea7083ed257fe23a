package secret

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
)

const inputs = `
apiVersion: v1
kind: Secret
metadata: {name: database}
stringData:
  user: database
  pin: "1234" # kpt-set: ${pin}
data: {word: b3Blbi1zZXNhbWU=}
---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: west}
spec:
  values: {pin: "77", dsn: "db://${inner}", inner: first-secret, adminPassword: second-secret, level: chatty}
  patches:
  - {target: {kind: Secret}, patch: '[{op: add, path: /stringData/a, value: "${dsn}"}, {op: add, path: /stringData/b, value: third-secret}]'}
`

func TestAValueIsHiddenIfItGoesIntoASecret(t *testing.T) {
	values := ValuesOf(krmtest.Objects(t, inputs))
	for name, text := range map[string]string{"pin": "77", "dsn": "db://first-secret", "inner": "x", "adminPassword": "x", "other": "open-sesame"} {
		assert.Check(t, is.Equal(values.Show(name, text), Hidden), name)
	}
	assert.Check(t, is.Equal(values.Show("level", "chatty"), "chatty"))
	assert.Check(t, is.Equal(values.Hide("Secret database has first-secret, second-secret, third-secret and b3Blbi1zZXNhbWU="),
		"Secret database has (hidden), (hidden), (hidden) and (hidden)"))
}

func TestAFileShowsWhichSecretChangesAndNotItsValue(t *testing.T) {
	const file = `apiVersion: v1
kind: Secret
metadata: {name: a}
stringData:
  user: postgres
  pin: "11"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  image: postgres:15
`
	edited := []byte(strings.NewReplacer("11", "22", "15", "16").Replace(file))
	var values Values
	values.AddFile("a.yaml", edited)
	old, now := values.HideInFile("a.yaml", []byte(file), edited)
	assert.Equal(t, old, strings.NewReplacer("postgres", Hidden, `"11"`, Hidden).Replace(file))
	assert.Equal(t, now, strings.NewReplacer("postgres", Hidden, `"11"`, hiddenChange, "15", "16").Replace(file))
}
