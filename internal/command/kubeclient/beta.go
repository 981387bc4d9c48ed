package kubeclient

import (
	"net/http"
	"strings"

	"k8s.io/client-go/discovery"
)

var acceptV2Beta1 = strings.Replace(discovery.AcceptV2, "v=v2;", "v=v2beta1;", 1)

// betaDiscovery also asks for aggregated discovery in v2beta1, as the kubectl of 1.27 to 1.29 does. Their servers have no
// v2, and their legacy list ranks groups differently. The two versions have the same fields.
type betaDiscovery struct{ next http.RoundTripper }

func (b betaDiscovery) RoundTrip(request *http.Request) (*http.Response, error) {
	accept := request.Header.Get("Accept")
	if !strings.Contains(accept, discovery.AcceptV2+",") {
		return b.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Set("Accept", strings.Replace(accept, discovery.AcceptV2+",", discovery.AcceptV2+","+acceptV2Beta1+",", 1))
	response, err := b.next.RoundTrip(request)
	if err == nil {
		response.Header.Set("Content-Type", strings.Replace(response.Header.Get("Content-Type"), "v=v2beta1", "v=v2", 1))
	}
	return response, err
}
