// Package secret knows which parts of objects must not be printed, and which documents must not be changed.
package secret

import "github.com/specialize/specialize/lib/krm"

// Hidden is printed in the place of a secret value.
const Hidden = "(hidden)"

// Is reports whether an object is a Secret.
func Is(o *krm.Object) bool { return o.Is(krm.Type{APIVersion: "v1", Kind: "Secret"}) }

// IsEncrypted reports whether SOPS has encrypted a document. Its MAC covers every value, also those in plain text.
func IsEncrypted(o *krm.Object) bool {
	metadata := o.Get("sops")
	return metadata.IsMap() && metadata.Get("mac").Exists()
}
