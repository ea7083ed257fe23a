# A static binary, which also needs less address space than one with the C library.
export CGO_ENABLED = 0

# Tools are pinned here, and fetched into .tools/ on first use.
TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := $(TOOLS)/golangci-lint-v2.15.0
E2E_TOOLS := $(TOOLS)/etcd-3.4.16 $(TOOLS)/kubernetes-1.21.2 $(TOOLS)/kubernetes-1.34.3 $(TOOLS)/kustomize-5.8.1 $(TOOLS)/helm-4.2.0 $(TOOLS)/kpt-1.0.0-beta.56
E2E_TOOLS += $(TOOLS)/flux-1.9.0 $(TOOLS)/sops-3.13.1 $(TOOLS)/argocd-3.2.11 $(TOOLS)/redis-8.6.2
E2E_TOOLS += $(TOOLS)/volcano-1.14.1 $(TOOLS)/kueue-0.17.8
E2E_TOOLS += $(TOOLS)/lab-cni-1.9.1

.PHONY: demo build dist images test race api e2e e2e-tools podman chromium qemu lint generate soak golden fuzz bench

build:
	go build -o bin/specialize ./cmd/specialize

demo: build
	bin/specialize fleet examples/helm -o out/fleet

# Archives of the binary with their checksums, in OUT.
dist: PLATFORMS = $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)
# An image for each function: pushed to REGISTRY, or without one as a tarball for each architecture in OUT.
images: PLATFORMS = linux/amd64 linux/arm64
# These are plain assignments, so that only the command line, and no stray variable in the environment, causes a push.
REGISTRY = localhost
TAG = latest
OUT = dist
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
dist images:
	@go run ./tools/release -version '$(VERSION)' -platforms '$(PLATFORMS)' -out '$(OUT)' -registry '$(REGISTRY)' -tag '$(TAG)' $@

test:
	go test ./... ./tools/release/...

# The race detector needs cgo. It runs the code that works in parallel: reading and writing lists, the engine and directory mode.
# By default it makes each process sleep for a second as it ends, and the tests start hundreds.
race: export GORACE = atexit_sleep_ms=0
race:
	CGO_ENABLED=1 go test -race ./lib/... ./cmd/...
	CGO_ENABLED=1 go test -race ./functions -run 'Golden/(fleet|all|kube-version|node-template)|Rank|Strategic|Variants|Template|RenderedOnce'

# Fails if a program that uses the Go names of a release's manual would no longer compile.
api:
	go vet $(wildcard ./testdata/released/*/api)

# The test cache cannot see the binary that these tests build, hence -count. ONLY picks tests by a regular expression.
# PORCH and FREE5GC are folders of prebuilt programs, and UPSTREAM one of checkouts, as docs/contributing/testing.md describes. Their tests are skipped without them.
e2e: e2e-tools
	UPSTREAM='$(abspath $(UPSTREAM))' PORCH='$(abspath $(PORCH))' FREE5GC='$(abspath $(FREE5GC))' go test -count=1 -timeout 40m -run '$(ONLY)' ./e2e/...

e2e-tools: $(E2E_TOOLS) podman chromium qemu

# A container engine, a browser and an emulator need the system's own set-up, so they come from Debian and not into .tools/.
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
debian = { set -x; $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $(1); }
podman:
	@command -v podman >/dev/null && command -v runc >/dev/null || $(call debian,podman runc)

chromium:
	@command -v chromium >/dev/null || $(call debian,chromium fonts-dejavu-core)

qemu:
	@command -v qemu-system-x86_64 >/dev/null && test -x /sbin/mke2fs -a -x /sbin/depmod || $(call debian,qemu-system-x86 e2fsprogs kmod)

# Runs each fuzz target for FUZZTIME; `make test` runs only their seeds. ONLY picks targets by a regular expression.
FUZZTIME ?= 2m
fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' cmd functions internal lib); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' $$file | grep -E -e '$(ONLY)'); do \
			echo "$$target"; go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $(FUZZFLAGS); \
		done; \
	done

# Rewrites deploy/ and docs/reference/ from the declared functions. `make test` fails while they are behind.
generate:
	go run ./tools/generate

# Runs the randomised tests SOAK times as long as CI does: property tests, fleet histories, damaged objects and kills.
SOAK ?= 20
soak:
	SOAK=$(SOAK) go test -count=1 -timeout 0 ./... ./e2e/faults ./e2e/gate

golden:
	go test ./functions -run TestGolden -update

# ONLY picks suites by a regular expression. NEPHIO is a folder of Nephio's prebuilt functions, to measure beside ours.
bench: build $(TOOLS)/kustomize-5.8.1 $(TOOLS)/helm-4.2.0 $(TOOLS)/helmfile-1.5.2
	go build -o bin/ ./tools/bench ./tools/bench/floor ./tools/bench/engine
	bin/bench -kustomize $(TOOLS)/kustomize-5.8.1/bin/kustomize -helm $(TOOLS)/helm-4.2.0/bin/helm -helmfile $(TOOLS)/helmfile-1.5.2/bin/helmfile \
		-only '$(ONLY)' -nephio '$(NEPHIO)'

lint: $(GOLANGCI_LINT)
	go vet ./... ./e2e/... ./tools/release/...
	$(GOLANGCI_LINT) run ./... ./e2e/... ./tools/release/...

$(GOLANGCI_LINT):
	GOBIN=$(TOOLS) GOWORK=off go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv $(TOOLS)/golangci-lint $@

# $(call conda,PACKAGES) installs conda-forge's packages in the target's folder, and leaves none if that fails.
define conda
@command -v micromamba >/dev/null || { echo "micromamba is not on PATH; install it, and run make again" >&2; exit 1; }
micromamba create --quiet --yes --prefix $@ --override-channels --channel conda-forge $(1) || { rm -rf $@; exit 1; }
endef

$(TOOLS)/etcd-%:
	$(call conda,etcd=$*)

$(TOOLS)/kubernetes-%:
	$(call conda,kubernetes-server=$* kubernetes-client=$*)

$(TOOLS)/helm-%:
	$(call conda,kubernetes-helm=$*)

$(TOOLS)/helmfile-%:
	$(call conda,helmfile=$*)

$(TOOLS)/kustomize-%:
	$(call conda,kustomize=$*)

# e2e/tools/flux/go.mod pins Flux's two controllers. They build faster without optimisation.
FLUX = github.com/fluxcd/kustomize-controller github.com/fluxcd/source-controller
$(TOOLS)/flux-%: export GOWORK = off
$(TOOLS)/flux-%:
	rm -rf $@.part && mkdir -p $@.part/crds
	go build -C e2e/tools/flux -gcflags='all=-N -l -dwarf=false' -o $@.part/bin/ $(FLUX)
	for module in $$(go list -C e2e/tools/flux -f '{{.Dir}}' $(FLUX)); do install -m 644 $$module/config/crd/bases/*.yaml $@.part/crds || exit; done
	mv $@.part $@

# sops is the release that Flux decrypts with, so it comes from the same module and shares that build.
$(TOOLS)/sops-%:
	GOWORK=off go build -C e2e/tools/flux -gcflags='all=-N -l -dwarf=false' -o $@/bin/ github.com/getsops/sops/v3/cmd/sops filippo.io/age/cmd/age-keygen

# $(call schedulers,NAME,MODULES) builds the tools that e2e/tools/NAME/go.mod pins, and copies the manifests of the modules.
define schedulers
rm -rf $@.part && mkdir -p $@.part/config
GOWORK=off go build -C e2e/tools/$(1) -gcflags='all=-N -l -dwarf=false' -o $@.part/bin/ tool
for module in $(2); do \
	cp -R "$$(GOWORK=off go list -C e2e/tools/$(1) -m -f '{{.Dir}}' $$module)/config" $@.part/config/$${module##*/} || exit; \
done
chmod -R u+w $@.part && mv $@.part $@
endef

# JobSet and LeaderWorkerSet are built with Volcano, since the three use the same Kubernetes libraries.
$(TOOLS)/volcano-%:
	$(call schedulers,volcano,volcano.sh/volcano sigs.k8s.io/jobset sigs.k8s.io/lws)

$(TOOLS)/kueue-%:
	$(call schedulers,kueue,sigs.k8s.io/kueue)

# e2e/tools/argocd/go.mod pins Argo CD.
$(TOOLS)/argocd-%: export GOWORK = off
$(TOOLS)/argocd-%:
	rm -rf $@.part && mkdir -p $@.part/crds
	go build -C e2e/tools/argocd -gcflags='all=-N -l -dwarf=false' -o $@.part/bin/argocd .
	install -m 644 $$(go list -C e2e/tools/argocd -m -f '{{.Dir}}' github.com/argoproj/argo-cd/v3)/manifests/crds/*-crd.yaml $@.part/crds
	mv $@.part $@

$(TOOLS)/redis-%:
	$(call conda,redis-server=$*)

# Neither conda-forge nor the Go proxy has kpt, so this takes the one on PATH, if that is the pinned release.
$(TOOLS)/kpt-%:
	@test "$$(kpt version 2>/dev/null)" = '$*' || { echo "kpt $* is not on PATH; install it from" \
		"https://github.com/kptdev/kpt/releases/tag/v$*, and run make again" >&2; exit 1; }
	mkdir -p $@/bin && cp "$$(command -v kpt)" $@/bin/kpt || { rm -rf $@; exit 1; }

# The lab's guest: a kernel, and a disk with the CNI plugins and these Debian packages. Nothing of it is installed here.
LAB_PACKAGES = linux-image-cloud-amd64 busybox-static libc-bin kmod iproute2 iputils-ping frr netplan.io
LAB_PLUGINS = main/macvlan main/ipvlan main/vlan main/bridge main/host-device ipam/static meta/tuning
$(TOOLS)/lab-cni-%: | qemu
	rm -rf $@.part && mkdir -p $@.part/apt/archives/partial
	$(SUDO) apt-get update -qq
	apt-get install -qq --download-only --no-install-recommends -o Debug::NoLocking=1 -o APT::Sandbox::User=$$(id -un) \
		-o Dir::State::status=/dev/null -o Dir::Cache=$@.part/apt -o Dir::Cache::archives=archives $(LAB_PACKAGES)
	set -e; for package in $@.part/apt/archives/*.deb; do dpkg -x $$package $@.part/root; done
	GOBIN=$@.part/root/opt/cni GOWORK=off go install $(LAB_PLUGINS:%=github.com/containernetworking/plugins/plugins/%@v$*)
	GOBIN=$@.part/root/usr/bin GOWORK=off go install github.com/containernetworking/cni/cnitool@v1.3.0
	/sbin/depmod -b $@.part/root $$(ls $@.part/root/lib/modules)
	mv $@.part/root/boot/vmlinuz-* $@.part/vmlinuz
	/sbin/mke2fs -q -t ext4 -d $@.part/root $@.part/disk.img 600M
	rm -rf $@.part/apt $@.part/root && mv $@.part $@
