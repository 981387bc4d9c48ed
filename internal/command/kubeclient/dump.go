// Package kubeclient reads what a live cluster serves.
package kubeclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // kubectl's auth providers, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kindscope/kindscope/internal/model/dumpfile"
)

// Config finds a cluster as kubectl does. Empty arguments mean kubectl's defaults.
func Config(kubeconfig, contextName string) (*rest.Config, error) {
	config, err := clientConfig(kubeconfig, contextName).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig was found: set KUBECONFIG or pass --kubeconfig")
	}
	if err != nil {
		return nil, err
	}
	config.QPS, config.Burst = 50, 300
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

// Dump reads the version, discovery, OpenAPI and CRDs. Only discovery's list of groups is essential;
// anything else that fails is named in Missing.
func Dump(ctx context.Context, config *rest.Config) (*dumpfile.Dump, error) {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return betaDiscovery{next} })
	// With an HTTP client of its own making, discovery would turn no timeout into 32 seconds.
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	client, err := discovery.NewDiscoveryClientForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	d := dumper{client: client, Dump: &dumpfile.Dump{Kind: dumpfile.Kind, FormatVersion: dumpfile.Version}}
	if err := d.readDiscovery(); err != nil {
		return nil, err
	}
	if version, err := client.ServerVersion(); err != nil {
		d.miss("The server's version", err)
	} else {
		d.ServerVersion = version.GitVersion
	}
	d.readOpenAPI(ctx)
	d.readCRDs(ctx)
	slices.Sort(d.Missing)
	return d.Dump, ctx.Err()
}

type dumper struct {
	*dumpfile.Dump
	client *discovery.DiscoveryClient
}

func (d dumper) miss(what string, err error) {
	d.Missing = append(d.Missing, fmt.Sprintf("%s: %s.", what, reason(err)))
}

// reason keeps only the kind of failure: an error's text may hold an address or a user's name.
func reason(err error) string {
	var status apierrors.APIStatus
	if errors.As(err, &status) && status.Status().Code < http.StatusInternalServerError {
		return strings.ToLower(http.StatusText(int(status.Status().Code)))
	}
	return "unavailable"
}

func (d dumper) readDiscovery() error {
	groups, lists, err := d.client.ServerGroupsAndResources()
	failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partial {
		return fmt.Errorf("reading discovery: %w", err)
	}
	if len(lists) == 0 {
		return errors.New("the server lists no resources: is this user allowed to read discovery?")
	}
	for version, err := range failed {
		d.miss("Discovery of "+version.String(), err)
	}
	for _, group := range groups {
		group.ServerAddressByClientCIDRs = nil
		d.Groups = append(d.Groups, *group)
		for _, version := range group.Versions {
			for _, list := range lists {
				if list.GroupVersion == version.GroupVersion {
					d.Resources = append(d.Resources, *list)
				}
			}
		}
	}
	return nil
}

// get keeps the path of the server's URL, by which a proxy such as Rancher tells its clusters apart.
func (d dumper) get(ctx context.Context, path string, query map[string]string, into any) error {
	request := d.client.RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json")
	for name, value := range query {
		request.Param(name, value)
	}
	body, err := request.DoRaw(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

// readOpenAPI prefers version 3. Version 2 fills in for what a server publishes only there.
func (d dumper) readOpenAPI(ctx context.Context) {
	d.OpenAPI, d.Definitions = 2, map[string]json.RawMessage{}
	lacking := map[string]error{}
	for _, list := range d.Resources {
		path := "/openapi/v3/apis/" + list.GroupVersion
		if list.GroupVersion == "v1" {
			path = "/openapi/v3/api/v1"
		}
		var v3 struct {
			Components struct{ Schemas map[string]json.RawMessage }
		}
		if err := d.get(ctx, path, nil, &v3); err != nil {
			lacking[list.GroupVersion] = err
			continue
		}
		d.OpenAPI = 3
		d.define(v3.Components.Schemas)
	}
	if len(lacking) == 0 {
		return
	}
	var v2 struct{ Definitions map[string]json.RawMessage }
	err := d.get(ctx, "/openapi/v2", nil, &v2)
	d.define(v2.Definitions)
	if err != nil && d.OpenAPI == 2 {
		d.miss("OpenAPI", err)
		return
	}
	for version, cause := range lacking {
		if err != nil || !apierrors.IsNotFound(cause) {
			d.miss("OpenAPI v3 of "+version, cause)
		}
	}
}

// define keeps the first of each name: groups share types, and an aggregated server's copy may be older.
func (d dumper) define(definitions map[string]json.RawMessage) {
	for name, definition := range definitions {
		if d.Definitions[name] == nil {
			d.Definitions[name] = definition
		}
	}
}
