package rules

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"
)

// A Service is partly defaulted and checked by its storage layer, so that layer runs
// here too. Its allocators treat every address and port as free, and nothing is stored.
var (
	singleStack = sync.OnceValues(func() (*servicestorage.REST, error) { return serviceStorage(core.IPv4Protocol) })
	dualStack   = sync.OnceValues(func() (*servicestorage.REST, error) { return serviceStorage(core.IPv4Protocol, core.IPv6Protocol) })
)

func serviceStorage(families ...core.IPFamily) (*servicestorage.REST, error) {
	allocators := map[core.IPFamily]ipallocator.Interface{}
	for _, family := range families {
		allocators[family] = freeAddresses{family: family}
	}
	options := generic.RESTOptions{ResourcePrefix: "services", StorageConfig: &storagebackend.ConfigForResource{}, Decorator: noStorage}
	services, _, _, err := servicestorage.NewREST(options, families[0], allocators, freePorts{}, nil, nil, nil)
	return services, err
}

func noStorage(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object,
	func() runtime.Object, storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	return nil, func() {}, nil
}

type freeAddresses struct {
	ipallocator.Interface
	family core.IPFamily
}

func (a freeAddresses) DryRun() ipallocator.Interface { return a }
func (a freeAddresses) IPFamily() core.IPFamily       { return a.family }
func (freeAddresses) Allocate(net.IP) error           { return nil }
func (freeAddresses) Release(net.IP) error            { return nil }

// AllocateNext answers from the ranges that are reserved for documentation.
func (a freeAddresses) AllocateNext() (net.IP, error) {
	if a.family == core.IPv6Protocol {
		return net.ParseIP("2001:db8::1"), nil
	}
	return net.ParseIP("192.0.2.1"), nil
}

type freePorts struct{ portallocator.Interface }

func (freePorts) Has(int) bool { return false }

func needsIPv6(spec *core.ServiceSpec) bool {
	isIPv6 := func(address string) bool { ip := net.ParseIP(address); return ip != nil && ip.To4() == nil }
	return slices.Contains(spec.IPFamilies, core.IPv6Protocol) || slices.ContainsFunc(spec.ClusterIPs, isIPv6) || isIPv6(spec.ClusterIP) ||
		spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == core.IPFamilyPolicyRequireDualStack
}

// allocate runs the storage layer's first step. Forget removes the addresses and ports that it made up.
func (r *run) allocate(service *core.Service) (forget func(), err error) {
	asked, live, cluster := service.Spec.DeepCopy(), &core.ServiceSpec{}, singleStack
	old, isUpdate := r.old.(*core.Service)
	if isUpdate {
		live = old.Spec.DeepCopy()
	}
	if needsIPv6(live) && live.ClusterIP != core.ClusterIPNone {
		cluster = dualStack
	} else if needsIPv6(asked) && asked.ClusterIP != core.ClusterIPNone {
		cluster = dualStack
		r.warn("spec.ipFamilies: this needs a cluster with IPv6 Service addresses; an IPv4-only cluster rejects it")
	}
	for i, port := range asked.Ports {
		if port.NodePort != 0 && (port.NodePort < 30000 || port.NodePort > 32767) && !hasNodePort(live, port.NodePort) {
			r.warn(fmt.Sprintf("spec.ports[%d].nodePort: this is outside the default range 30000-32767, which a dry run doesn't check but a real create does", i))
		}
	}
	services, err := cluster()
	switch dryRun := []string{metav1.DryRunAll}; {
	case err != nil:
	case isUpdate:
		assumeAllocated(&old.Spec, asked)
		_, err = services.BeginUpdate(r.ctx, service, old, &metav1.UpdateOptions{DryRun: dryRun})
	default:
		_, err = services.BeginCreate(r.ctx, service, &metav1.CreateOptions{DryRun: dryRun})
	}
	return func() {
		services.Decorator(service)
		if asked.ClusterIP == "" && live.ClusterIP == "" {
			service.Spec.ClusterIP, service.Spec.ClusterIPs = "", nil
		}
		if asked.HealthCheckNodePort == 0 && live.HealthCheckNodePort == 0 {
			service.Spec.HealthCheckNodePort = 0
		}
		for i, port := range service.Spec.Ports {
			if port.NodePort != asked.Ports[i].NodePort && !hasNodePort(live, port.NodePort) {
				service.Spec.Ports[i].NodePort = 0
			}
		}
	}, err
}

func hasNodePort(spec *core.ServiceSpec, number int32) bool {
	return slices.ContainsFunc(spec.Ports, func(port core.ServicePort) bool { return port.NodePort == number })
}

// assumeAllocated gives a live Service that is a plain manifest the addresses and ports that a server would
// have allocated. If the new manifest names an address or a port, it assumes that this is the allocated one.
func assumeAllocated(live, asked *core.ServiceSpec) {
	if live.Type != core.ServiceTypeExternalName && live.ClusterIP == "" {
		for _, family := range live.IPFamilies {
			address, _ := freeAddresses{family: family}.AllocateNext()
			live.ClusterIPs = append(live.ClusterIPs, address.String())
		}
		if len(live.ClusterIPs) > 0 {
			if asked.ClusterIP != "" && asked.ClusterIP != core.ClusterIPNone {
				live.ClusterIPs[0] = asked.ClusterIP
			}
			live.ClusterIP = live.ClusterIPs[0]
		}
	}
	if live.Type == core.ServiceTypeLoadBalancer && live.ExternalTrafficPolicy == core.ServiceExternalTrafficPolicyLocal {
		const unlikelyPort = 65535
		live.HealthCheckNodePort = cmp.Or(live.HealthCheckNodePort, asked.HealthCheckNodePort, unlikelyPort)
	}
}
