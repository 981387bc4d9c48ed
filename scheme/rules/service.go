package rules

import (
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

// A Service is partly defaulted and checked by its storage layer, so that layer runs here too,
// with allocators that have everything free and nothing to write to.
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
func (c *creation) allocate(service *core.Service) (forget func(), err error) {
	asked, cluster := service.Spec.DeepCopy(), singleStack
	if needsIPv6(asked) && asked.ClusterIP != core.ClusterIPNone {
		cluster = dualStack
		c.Warnings = append(c.Warnings, "spec.ipFamilies: this needs a cluster with IPv6 Service addresses, and an IPv4-only one refuses it")
	}
	for i, port := range asked.Ports {
		if port.NodePort != 0 && (port.NodePort < 30000 || port.NodePort > 32767) {
			c.Warnings = append(c.Warnings, fmt.Sprintf(
				"spec.ports[%d].nodePort: this is outside the default range 30000-32767, which a dry run doesn't check but a real create does", i))
		}
	}
	services, err := cluster()
	if err == nil {
		_, err = services.BeginCreate(c.ctx, service, &metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	}
	return func() {
		services.Decorator(service)
		if asked.ClusterIP == "" {
			service.Spec.ClusterIP, service.Spec.ClusterIPs = "", nil
		}
		service.Spec.HealthCheckNodePort = asked.HealthCheckNodePort
		for i, port := range asked.Ports {
			service.Spec.Ports[i].NodePort = port.NodePort
		}
	}, err
}
