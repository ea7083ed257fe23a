// Package delivery takes sites through their commits on real Flux and real Argo CD.
package delivery
