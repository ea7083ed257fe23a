package layout

import "k8s.io/apimachinery/pkg/api/validate/content"

// NameRule says what IsName wants, to follow a name in a message.
const NameRule = "is not a usable name; use at most 63 lower-case letters, digits, hyphens and dots, with a letter or digit at each end"

// IsName reports whether text can name a cluster or a generated package: it goes into labels, names and paths.
func IsName(text string) bool {
	return len(text) <= content.LabelValueMaxLength && len(content.IsDNS1123Subdomain(text)) == 0
}
