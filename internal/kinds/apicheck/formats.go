package apicheck

import (
	"regexp"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
)

// A format says what is wrong with a single value, which is an int64, a string or an IntOrString.
type format func(value any) []string

// formats has the format of some keys of a struct. That of a list holds for each of its items.
type formats map[string]format

func text(check func(string) []string) format {
	return func(value any) []string { return check(value.(string)) }
}

func between(least, most int) format {
	return func(value any) []string { return validation.IsInRange(int(value.(int64)), least, most) }
}

const largest = 1<<31 - 1

var (
	dnsLabel  = text(validation.IsDNS1123Label)
	dnsName   = text(validation.IsDNS1123Subdomain)
	labelKey  = text(content.IsLabelKey)
	dataKey   = text(validation.IsConfigMapKey)
	portName  = text(validation.IsValidPortName)
	hostName  = text(func(host string) []string { return validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*.")) })
	count     = between(0, largest)
	positive  = between(1, largest)
	fileMode  = between(0, 0o777)
	portValue = between(1, 65535)
)

// port is a port's number or its name.
func port(value any) []string {
	p := value.(intstr.IntOrString)
	if p.Type == intstr.String {
		return portName(p.StrVal)
	}
	return portValue(int64(p.IntVal))
}

// share is a count or a percentage.
func share(value any) []string {
	s := value.(intstr.IntOrString)
	if s.Type == intstr.String {
		return validation.IsValidPercent(s.StrVal)
	}
	return count(int64(s.IntVal))
}

var podFields = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(metadata\.(name|namespace|uid|(labels|annotations)(\['.+'\])?)|spec\.(nodeName|host|serviceAccountName)|status\.(hostIPs?|podIPs?))$`)
})

// podField is a field that the downward API gives.
func podField(value any) []string {
	if podFields().MatchString(value.(string)) {
		return nil
	}
	return []string{"must be a field such as metadata.name, spec.nodeName or status.podIP"}
}

// relativePath stays within a volume.
func relativePath(value any) []string {
	if name := value.(string); strings.HasPrefix(name, "/") || strings.Contains("/"+name+"/", "/../") {
		return []string{"must be a relative path without .."}
	}
	return nil
}
